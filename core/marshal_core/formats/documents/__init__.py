"""Reading the steps of Word, Markdown and text documents."""
