"""What is known, offline, of human and mouse genes: their names, and what they do."""

from entronet.genes.functions import gene_sets, transcription_factors
from entronet.genes.matching import match_names
from entronet.genes.organisms import organism_of
from entronet.genes.symbols import current_symbols

__all__ = ["current_symbols", "gene_sets", "match_names", "organism_of", "transcription_factors"]
