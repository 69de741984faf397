"""Reads the table for a paper from Markdown."""


class Table:
    """`rows` maps the level and the quantity to the other cells."""

    def __init__(self, done):
        assert done.returncode == 0, done.stderr
        self.text = done.stdout
        self.heading, _, *lines = ([cell.strip() for cell in line[1:-1].split(" |")]
                                   for line in self.text.splitlines() if line.startswith("|"))
        self.rows = {}
        level = ""
        for cells in lines:
            if self.heading[0] == "Level":
                level = cells.pop(0) or level
            self.rows[level, cells[0]] = cells[1:]
