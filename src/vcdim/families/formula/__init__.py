"""Classes that a user writes down, such as `{r <= (x-a)^2+(y-b)^2 <= s}`.

docs/formulas.md has the language, and proves the bounds.
"""
