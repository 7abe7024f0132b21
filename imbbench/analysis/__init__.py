"""Tables, statistics, the audit, figures and the report, all made from stored results."""
