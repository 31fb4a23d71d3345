"""How good a filter is: evaluation on labels, and the statistics of an audit."""
