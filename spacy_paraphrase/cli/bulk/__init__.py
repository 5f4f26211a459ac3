"""Running a task over a file's rows: in order, in flat memory, and so that it can stop and go on.

A `Job` reads the rows of a `Source`, and sends them in batches to a `Task`, which runs in this
process, in several (workers.py) or on Ray (cluster.py). If there is an output file, each batch of
results is first saved in a `Journal`.

To add a command (cli/amr.py is the smallest example):

1. Subclass `Task` as a frozen dataclass whose fields are the settings. Its `prepare` returns a
   function from a batch of items to their results, each of them a JSON object with a "status".
2. Subclass `reports.Report`, to show a result as lines of text and as rows of a table.
3. Write the command's function with `@with_groups` and the option groups `Models`, `Input`,
   `Output` and `Bulk`. It calls `reports.run` inside `with open_source(...)`.
4. List the function in `_PANELS`, in cli/__init__.py.
"""
