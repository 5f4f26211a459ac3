"""How a base model is tuned: a LoRA adapter on its linear layers, and trained layer norms."""

from typing import Any

from ..runtime.loading import loading


@loading()
def add_adapter(model: Any, rank: int, adapted: list[str]) -> Any:
    """`adapted` names the linear layers. All else but the layer norms is frozen."""
    from peft import LoraConfig, get_peft_model

    layers = get_peft_model(model, LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=adapted))
    for module in layers.modules():
        if type(module).__name__.endswith("LayerNorm"):  # T5 has a class of its own
            module.requires_grad_(True)
    return layers
