"""The settings with which transformers loads a model and fetches no code for it."""

from types import MappingProxyType

# On a GPU, transformers would otherwise download kernels and run them: for the layers that it has
# some for, and for the attention of a model whose config.json names a repository.
NO_REMOTE_CODE = MappingProxyType(
    {"trust_remote_code": False, "use_kernels": False, "attn_implementation": None}
)
