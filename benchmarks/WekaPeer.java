import java.io.BufferedReader;
import java.io.FileReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** Serves weka_peer.py: one tab-separated request a line, one line in reply. The JVM stays warm between them. */
public class WekaPeer {
    public static void main(String[] arguments) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        Instances data = null;
        Classifier model = null;
        for (String line; (line = requests.readLine()) != null; ) {
            String[] words = line.split("\t");
            StringBuilder reply = new StringBuilder();
            if (words[0].equals("load")) {
                try (FileReader file = new FileReader(words[1])) {
                    data = new Instances(new BufferedReader(file));
                }
                data.setClassIndex(data.numAttributes() - 1);
            } else if (words[0].equals("fit")) {
                model = Classifier.forName(words[1], Arrays.copyOfRange(words, 2, words.length));
                long start = System.nanoTime();
                model.buildClassifier(data);
                reply.append((System.nanoTime() - start) / 1e9);
            } else if (words[0].equals("leaves")) {
                reply.append(((J48) model).measureNumLeaves());
            } else if (words[0].equals("labels")) {
                for (int row = 0; row < data.numInstances(); row++) {
                    reply.append(model.classifyInstance(data.instance(row))).append(' ');
                }
            } else if (words[0].equals("probabilities")) {
                for (int row = 0; row < data.numInstances(); row++) {
                    reply.append(model.distributionForInstance(data.instance(row))[1]).append(' ');
                }
            } else {
                throw new IllegalArgumentException("Unknown request: " + words[0]);
            }
            System.out.println(reply);
        }
    }
}
