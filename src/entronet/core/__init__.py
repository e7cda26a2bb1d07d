"""What every stage shares: the dataset, arrays, errors, files and threads."""
