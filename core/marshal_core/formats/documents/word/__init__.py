"""Reading a Word document as Word shows it, with its tracked changes accepted."""
