"""The wearer's memory, in which every entry cites a run. A host only stores the notes and shows them."""
