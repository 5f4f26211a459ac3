"""What every model needs in order to run, whichever feature it serves."""
