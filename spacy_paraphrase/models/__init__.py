"""Torch modules, their Thinc architectures, weight files and the CTranslate2 export."""
