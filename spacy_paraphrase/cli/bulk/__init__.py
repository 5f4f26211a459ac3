"""Running a task over a file's rows: in order, in flat memory, and so that it can go on."""
