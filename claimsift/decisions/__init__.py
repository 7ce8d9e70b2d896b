"""What reviewers have settled: verdicts that they accepted or overruled, and names that they taught."""
