from .repairer import repairs as repairs, why_none as why_none
