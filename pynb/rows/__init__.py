"""From every form of X to blocks of plain rows."""
