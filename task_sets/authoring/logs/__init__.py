"""Logs in which matters are raised, and only some end up agreed.

`writing` and `reading` hold what all logs share. Who may decide is a policy: `desks`, `deputy` or
`chair`. A family's phrasebook names one under `log`, and `writing.wording` adds its prose.
"""
