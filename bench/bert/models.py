"""BERT in PyTorch, twice. Both run the head, and the last layer after attention, on the targets only.

A batch is `ids` and `positions` [rows, length]; `mask` [rows, 1, length, length], which is added to
the scores, or None if each row is one word; `targets`, as places in the flat ids; and their `labels`.
"""

import torch
import torch.nn.functional as F
from torch import nn
from transformers import BertConfig, BertForMaskedLM


def pick(states: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return states.flatten(0, -2).index_select(0, targets)


class OnTargets(nn.Module):
    """Wraps the module that follows a layer's attention."""

    def __init__(self, inner: nn.Module):
        super().__init__()
        self.inner = inner
        self.targets = None

    def forward(self, attended, residual):
        return self.inner(pick(attended, self.targets), pick(residual, self.targets))


class HuggingFace(nn.Module):
    def __init__(self, start: BertForMaskedLM, sdpa: bool):
        super().__init__()
        attention = "sdpa" if sdpa else "eager"
        config = BertConfig(**start.config.to_diff_dict(), attn_implementation=attention)
        self.model = BertForMaskedLM(config)
        self.model.load_state_dict(start.state_dict())
        last = self.model.bert.encoder.layer[-1].attention
        last.output = OnTargets(last.output)

    def forward(self, ids, positions, mask, targets, labels):
        bert = self.model.bert
        bert.encoder.layer[-1].attention.output.targets = targets
        x = bert.embeddings(ids, torch.zeros_like(ids), positions)
        x = bert.encoder(x, attention_mask=mask).last_hidden_state
        return F.cross_entropy(self.model.cls(x), labels)


def linear(*parts: nn.Linear) -> nn.Linear:
    """One new layer that gives the outputs of all the parts."""
    joined = nn.Linear(parts[0].in_features, sum(part.out_features for part in parts))
    joined.load_state_dict(
        {name: torch.cat([getattr(part, name) for part in parts]) for name in ("weight", "bias")}
    )
    return joined


def norm(start: nn.LayerNorm) -> nn.LayerNorm:
    copy = nn.LayerNorm(start.normalized_shape, start.eps)
    copy.load_state_dict(start.state_dict())
    return copy


def parameter(start: torch.Tensor) -> nn.Parameter:
    return nn.Parameter(start.detach().clone())


class Layer(nn.Module):
    def __init__(self, start: nn.Module, config: BertConfig, sdpa: bool):
        super().__init__()
        self.heads, self.rate = config.num_attention_heads, config.hidden_dropout_prob
        self.sdpa = sdpa
        own, after = start.attention.self, start.attention.output
        self.qkv = linear(own.query, own.key, own.value)
        self.mix, self.first_norm = linear(after.dense), norm(after.LayerNorm)
        self.up, self.down = linear(start.intermediate.dense), linear(start.output.dense)
        self.second_norm = norm(start.output.LayerNorm)

    def forward(self, x, shape, mask, only):
        rate = self.rate if self.training else 0.0
        query, key, value = self.qkv(x).view(*shape, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        if self.sdpa:
            attended = F.scaled_dot_product_attention(query, key, value, mask, rate)
        else:
            scores = query @ key.mT * query.shape[-1] ** -0.5
            weights = (scores if mask is None else scores + mask).softmax(-1)
            attended = F.dropout(weights, rate) @ value
        attended = attended.transpose(1, 2).reshape(x.shape)
        if only is not None:
            x, attended = pick(x, only), pick(attended, only)
        x = self.first_norm(x + F.dropout(self.mix(attended), rate))
        return self.second_norm(x + F.dropout(self.down(F.gelu(self.up(x))), rate))


class Minimal(nn.Module):
    def __init__(self, start: BertForMaskedLM, sdpa: bool):
        super().__init__()
        tables, head = start.bert.embeddings, start.cls.predictions
        self.words = parameter(tables.word_embeddings.weight)
        self.places = parameter(tables.position_embeddings.weight)
        self.kind = parameter(tables.token_type_embeddings.weight)
        self.first_norm = norm(tables.LayerNorm)
        self.dropout = nn.Dropout(start.config.hidden_dropout_prob)
        layers = start.bert.encoder.layer
        self.layers = nn.ModuleList(Layer(layer, start.config, sdpa) for layer in layers)
        self.top, self.last_norm = linear(head.transform.dense), norm(head.transform.LayerNorm)
        self.bias = parameter(head.bias)

    def forward(self, ids, positions, mask, targets, labels):
        x = pick(self.words, ids.flatten()) + pick(self.places, positions.flatten()) + self.kind
        x = self.dropout(self.first_norm(x))
        for layer in self.layers:
            x = layer(x, ids.shape, mask, targets if layer is self.layers[-1] else None)
        x = self.last_norm(F.gelu(self.top(x)))
        return F.cross_entropy(F.linear(x, self.words, self.bias), labels)


MODELS = {"Hugging Face": HuggingFace, "minimal": Minimal}
