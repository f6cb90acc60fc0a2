import pytest
import torch

from hf_mpcn.data.rows import read_rows
from hf_mpcn.training import Features
from hf_mpcn.training.loop import parallel_batches
from tests.helpers.samples import write_rows
from tests.helpers.variants import MAIN_VARIANTS, build


@pytest.mark.parametrize("name", MAIN_VARIANTS)
def test_sharing_a_batch_between_cores_keeps_the_gradients_and_the_seed(name, glove_file, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel_batches, "PART_TOKENS", 70)
    model, tokenizer = build(name, glove_file)
    features = Features(model.config, tokenizer)
    batch = features(features.for_training(read_rows(write_rows(tmp_path / "rows.jsonl"))[:9]))

    def gradients():
        torch.manual_seed(0)
        return torch.autograd.grad(
            model(**batch).loss, [weight for weight in model.parameters() if weight.requires_grad]
        )

    threads, whole = torch.get_num_threads(), gradients()
    expected = model(**batch)
    plain = model.forward
    model.forward = parallel_batches.parallelize_batches(plain, model)
    torch.set_num_threads(2)
    try:
        torch.testing.assert_close(gradients(), whole, atol=1e-4, rtol=1e-4)
        with torch.no_grad():
            torch.testing.assert_close(dict(model(**batch)), dict(expected))
        model.train()
        torch.testing.assert_close(gradients(), gradients(), atol=0, rtol=0)
    finally:
        torch.set_num_threads(threads)
