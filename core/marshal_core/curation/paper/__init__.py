"""The plain methods of Friedman, Benton and Bryce: three similarities, and three tasks over any."""
