from .revision import ProposedChange as ProposedChange
