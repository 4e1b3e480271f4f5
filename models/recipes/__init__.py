"""How the training rows of the shipped models are made from the data folder."""
