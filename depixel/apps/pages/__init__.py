"""The pages on which results are judged by eye."""
