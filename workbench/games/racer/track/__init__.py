"""A track: its parts, the files that it is read from, and putting a spec on another one."""
