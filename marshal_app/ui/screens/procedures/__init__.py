"""The Procedures screen: the list, the document with its outline, and the flow diagram."""
