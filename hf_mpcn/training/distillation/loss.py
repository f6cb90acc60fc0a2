"""The loss that draws a reader towards its teacher (Hinton, Vinyals and Dean, 2015)."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from ...readers.layers import MASKED
from ..internals import Forward


class Distillation(NamedTuple):
    weight: float  # beside the gold labels' 1
    temperature: float

    def added_to(self, forward: Forward) -> Forward:
        """A `forward` that also takes a batch's `teacher_logits`, and adds their loss to the gold labels'."""

        def taught(teacher_logits: Tensor | None = None, **batch: Any) -> Any:
            output = forward(**batch)
            if teacher_logits is not None:
                output.loss += self.loss(output.start_logits, output.end_logits, teacher_logits)
            return output

        return taught

    def loss(self, start_logits: Tensor, end_logits: Tensor, teacher_logits: Tensor) -> Tensor:
        """The start and end divergences added, then averaged over the rows. A row that is all MASKED adds 0.

        Both distributions cover the positions that the teacher scored, so abstaining is learnt from gold labels alone.
        """
        scored = teacher_logits != MASKED  # (batch, 2, position)
        student = torch.stack([start_logits, end_logits], 1).masked_fill(~scored, MASKED)
        student, teacher = ((logits.float() / self.temperature).log_softmax(-1) for logits in (student, teacher_logits))
        divergence = (teacher.exp() * (teacher - student)).sum() / len(teacher_logits)
        return self.weight * self.temperature**2 * divergence
