"""The page of `vcdim explore`, and the same page as a notebook widget.

The page in `page/` only draws. It sends its `Scene` with each question, and a `Session` answers,
through the server or through the notebook's kernel. A package named `explore` would hide the
function `vcdim.explore`.
"""
