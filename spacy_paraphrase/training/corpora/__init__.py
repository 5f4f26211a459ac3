"""Reading the files that training learns from."""
