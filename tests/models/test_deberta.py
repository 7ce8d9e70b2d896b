import pytest
import torch
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

from claimsift.models.deberta import LeanDeberta, can_rearrange


def small_model(**changes):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "pooler_hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    positions = {"relative_attention": True, "position_buckets": 8, "max_position_embeddings": 32}
    v3 = {"pos_att_type": ["p2c", "c2p"], "share_att_key": True, "position_biased_input": False}
    rest = {"vocab_size": 50, "intermediate_size": 24, "norm_rel_ebd": "layer_norm", "initializer_range": 0.5}
    return DebertaV2ForSequenceClassification(DebertaV2Config(**sizes | positions | v3 | rest | changes)).eval()


@pytest.mark.parametrize("length", [2, 5, 17, 32])
def test_the_logits_are_those_of_transformers(length):
    model = small_model()
    mask = (torch.arange(length) < torch.tensor([[length], [length - 1], [1]])).long()
    feed = {"input_ids": torch.randint(1, 50, (3, length)), "attention_mask": mask}
    assert can_rearrange(model)
    torch.testing.assert_close(LeanDeberta(model, 32)(feed), model(**feed).logits, atol=1e-4, rtol=0)


@pytest.mark.parametrize("change", [{"position_biased_input": True}, {"conv_kernel_size": 3}, {"share_att_key": False}])
def test_other_designs_are_left_alone(change):
    assert not can_rearrange(small_model(**change))
