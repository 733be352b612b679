"""The captioner of DeepSSS's equations 5 to 14, after Vinyals et al."""

import torch
from torch import Tensor, nn

from vsum.core.arrays import Array
from vsum.models.network import Network, standard
from vsum.models.vocabulary import END, PAD, START, UNKNOWN, Vocabulary

State = tuple[Tensor, Tensor]


class ShowAndTell(Network):
    mean: Tensor

    def __init__(
        self,
        feature_dim: int,
        examples: int,
        words: list[str],
        embedding: int = 256,
        hidden: int = 512,
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        self.vocabulary = Vocabulary(words)
        self.register_buffer("mean", torch.zeros(feature_dim))
        self.image = nn.Linear(feature_dim, embedding)
        self.embed = nn.Embedding(len(words), embedding)
        nn.init.normal_(self.embed.weight, std=embedding**-0.5)
        # The paper's cell has no biases and no tanh on its output, so nn.LSTM cannot stand in.
        self.from_input = nn.Linear(embedding, 4 * hidden, bias=False)
        self.from_output = nn.Linear(hidden, 4 * hidden, bias=False)
        self.readout = nn.Linear(hidden, embedding)
        self.word_bias = nn.Parameter(torch.zeros(len(words)))
        self.dropout = nn.Dropout(dropout)

    def prepare(self, features: Array) -> None:
        """Learn what needs no gradients, from the training features."""
        sample = self.tensor(features[:: max(1, len(features) // 20_000)])
        self.mean.copy_(nn.functional.normalize(sample, dim=-1).mean(0))

    def encode(self, features: Tensor) -> Tensor:
        """From features like those in training to the LSTM's first input (equation 11)."""
        centred = nn.functional.normalize(features.float(), dim=-1) - self.mean
        return self.image(self.dropout(standard(centred)))

    def encode_image(self, features: Tensor) -> Tensor:
        return self.encode(features)

    def step(self, projected: Tensor, state: State | None) -> State:
        """Equations 5 to 9, on an input that has been through `from_input`."""
        gates = projected if state is None else projected + self.from_output(state[0])
        write, forget, show, candidate = gates.chunk(4, dim=-1)
        cell = write.sigmoid() * candidate.tanh()
        if state is not None:
            cell = cell + forget.sigmoid() * state[1]
        return show.sigmoid() * cell, cell

    def word_inputs(self, words: Tensor) -> Tensor:
        """Equation 12."""
        return self.from_input(self.dropout(self.embed(words) * self.embed.embedding_dim**0.5))

    def logits(self, outputs: Tensor) -> Tensor:
        """Equation 10. The word embeddings serve again as the output layer."""
        return nn.functional.linear(
            self.readout(self.dropout(outputs)), self.embed.weight, self.word_bias
        )

    def forward(self, features: Tensor, words: Tensor) -> Tensor:
        """Equation 14, summed over each caption and averaged over the batch."""
        lengths = (words != PAD).sum(dim=1).cpu() - 1
        inputs, targets = (
            nn.utils.rnn.pack_padded_sequence(
                part.long(), lengths, batch_first=True, enforce_sorted=False
            )
            for part in (words[:, :-1], words[:, 1:])
        )
        state, outputs = (
            self.step(self.from_input(self.encode(features[inputs.sorted_indices])), None),
            [],
        )
        for projected in self.word_inputs(inputs.data).split(inputs.batch_sizes.tolist()):
            state = self.step(projected, (state[0][: len(projected)], state[1][: len(projected)]))
            outputs.append(state[0])
        logits = self.logits(torch.cat(outputs))
        return nn.functional.cross_entropy(logits, targets.data, reduction="sum") / len(words)

    def decode(self, first_inputs: Tensor, beams: int = 3, max_words: int = 20) -> list[str]:
        return [
            self.vocabulary.decode(row) for row in self.search(first_inputs, beams, max_words).tolist()
        ]

    @torch.no_grad()
    def search(self, first_inputs: Tensor, beams: int = 3, max_words: int = 20) -> Tensor:
        """Beam search over the whole batch at once, ranked by log probability per word."""
        count, device = first_inputs.shape[0], first_inputs.device
        state = self.step(self.from_input(first_inputs).repeat_interleave(beams, dim=0), None)
        words, numbers = (
            torch.full((count * beams, 1), START, device=device),
            torch.arange(len(self.word_bias), device=device),
        )
        totals = torch.where(torch.arange(beams, device=device) == 0, 0.0, -torch.inf).expand(
            count, beams
        )
        ended = torch.zeros(count * beams, dtype=torch.bool, device=device)
        for position in range(max_words):
            state = self.step(self.word_inputs(words[:, -1]), state)
            scores = self.logits(state[0]).float().log_softmax(dim=-1)
            scores = scores.masked_fill(
                (numbers <= UNKNOWN) & (numbers != (END if position else -1)), -torch.inf
            )
            scores = torch.where(ended[:, None], torch.where(numbers == PAD, 0.0, -torch.inf), scores)
            totals, best = (totals.reshape(-1, 1) + scores).view(count, -1).topk(beams)
            parents = (best // len(numbers) + beams * torch.arange(count, device=device)[:, None]).view(
                -1
            )
            words = torch.cat([words[parents], (best % len(numbers)).view(-1, 1)], dim=1)
            state, ended = (state[0][parents], state[1][parents]), ended[parents] | (words[:, -1] == END)
            if not torch.compiler.is_exporting() and ended.all():
                break
        per_word = totals / (words[:, 1:] != PAD).sum(dim=1).view(count, beams)
        return words.view(count, beams, -1)[torch.arange(count), per_word.argmax(dim=1)]

    @torch.no_grad()
    def caption(self, features: Array, beams: int = 3) -> list[str]:
        """A sentence for each image's features."""
        batches = (self.tensor(features[start : start + 256]) for start in range(0, len(features), 256))
        return [
            sentence for batch in batches for sentence in self.decode(self.encode_image(batch), beams)
        ]


class TextTrainedShowAndTell(ShowAndTell):
    """Learns from sentence features alone, and captions images that share their space.

    Images and sentences lie in separate regions of that space. So an image is averaged with a
    weighted mean of the stored training sentences that are nearest to it.
    """

    axes: Tensor
    memory: Tensor

    def __init__(
        self,
        feature_dim: int,
        examples: int,
        words: list[str],
        embedding: int = 256,
        hidden: int = 512,
        dropout: float = 0.1,
        components: int = 320,
        remembered: int = 24_000,
        noise: float = 0.5,
        temperature: float = 0.01,
    ) -> None:
        super().__init__(feature_dim, examples, words, embedding, hidden, dropout)
        self.noise, self.temperature = noise, temperature
        self.image = nn.Linear(components, embedding)
        self.register_buffer("axes", torch.zeros(feature_dim, components))
        self.register_buffer("memory", torch.zeros(min(examples, remembered), components))

    def prepare(self, features: Array) -> None:
        super().prepare(features)
        centred = nn.functional.normalize(self.tensor(features[: len(self.memory)]), dim=-1) - self.mean
        self.axes.copy_(torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -self.axes.shape[1] :])
        self.memory.copy_(centred @ self.axes)

    def encode(self, features: Tensor) -> Tensor:
        code = standard((nn.functional.normalize(features.float(), dim=-1) - self.mean) @ self.axes)
        return self.image(
            standard(code + self.noise * torch.randn_like(code)) if self.training else code
        )

    def encode_image(self, features: Tensor) -> Tensor:
        code = nn.functional.normalize(features.float(), dim=-1) @ self.axes
        recalled = (code @ self.memory.T / self.temperature).softmax(dim=-1) @ self.memory
        return self.image(standard(standard(recalled) + standard(code)))
