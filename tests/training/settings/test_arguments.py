import pytest

from hf_mpcn.training import parse_arguments


def test_flags_override_a_recipe_file_which_overrides_the_defaults(tmp_path):
    (recipe := tmp_path / "mine.yaml").write_text("arguments: {learning_rate: 1e-2, max_words: 9, seed: 3}")
    run, args = parse_arguments(["--recipe", str(recipe), "--seed", "5", "--output_dir", str(tmp_path)])
    assert (args.learning_rate, run.max_words, args.seed, args.per_device_train_batch_size) == (0.01, 9, 5, 32)
    recipe.write_text("arguments: {learning_rat: 1}")
    with pytest.raises(ValueError, match="learning_rat"):
        parse_arguments(["--recipe", str(recipe)])


def test_the_former_name_of_max_empty_windows_still_parses(tmp_path):
    (recipe := tmp_path / "mine.yaml").write_text("arguments: {max_empty_pieces: 7}")
    for flags in (["--recipe", str(recipe)], ["--max_empty_pieces=7"]):
        assert parse_arguments([*flags, "--output_dir=run"])[0].max_empty_windows == 7


def test_a_recipe_nested_too_deep_is_one_line(tmp_path):
    (recipe := tmp_path / "deep.yaml").write_text("config: " + "{a: " * 50_000)
    with pytest.raises(ValueError, match=r"deep\.yaml: not YAML"):
        parse_arguments(["--recipe", str(recipe)])


def test_a_recipe_may_name_the_model_and_the_rows(trained, tmp_path):
    (recipe := tmp_path / "mine.yaml").write_text(f"arguments: {{model_name_or_path: '{trained}', train_file: a.csv}}")
    run, _ = parse_arguments(["--recipe", str(recipe), "--output_dir=run"])
    assert (run.model_name_or_path, run.train_file) == (str(trained), ["a.csv"])


def test_repeated_train_files_add_up_and_replace_a_recipes(tmp_path):
    (recipe := tmp_path / "mine.yaml").write_text("arguments: {train_file: old.csv, train_weights: [9]}")
    flags = "--train_file a.csv --train_weights 2 --train_file b.csv c.csv --train_weights 1 3 --output_dir=run"
    run, _ = parse_arguments(["--recipe", str(recipe), *flags.split()])
    assert (run.train_file, run.train_weights) == (["a.csv", "b.csv", "c.csv"], [2, 1, 3])
