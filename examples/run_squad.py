"""Train a reader with the stock Trainer, and score it. docs/training.md explains the flags.

accelerate launch examples/run_squad.py --output_dir runs/mpcn
"""

import logging
import sys

from transformers import Trainer, set_seed

from hf_mpcn import training


def main() -> None:
    run, args = training.parse_arguments()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("hf_mpcn").setLevel(logging.INFO if args.should_log else logging.ERROR)
    training.use_cores(run.num_threads)
    output = training.OutputFolder(run, args)
    set_seed(args.seed)

    splits = training.load_splits(run, args)
    model, tokenizer = training.starting_reader(run)
    training.parallelize_batches(model, training.Distillation(run.teacher_weight, run.teacher_temperature))
    features = training.Features(model.config, tokenizer)
    soft_labels = training.teacher_labels(run, splits.train, args)
    rows = training.augment(splits.train, run.joined_share, run.mismatched_share, args.seed, run.hard_mismatches)
    caps = (run.max_train_passage_len, run.max_train_question_len, run.cut_long_questions)
    labelled = features.for_training(rows, *caps, soft_labels, run.max_empty_pieces)
    dataset = training.CroppedFeatures(labelled, run.cropped_share, run.crop_len, args.seed)
    held_out = training.Evaluation(splits.held_out, features)

    trainer = Trainer(
        model=model,
        args=args,
        processing_class=tokenizer,
        data_collator=features,
        train_dataset=dataset,
        eval_dataset=held_out.dataset,
        compute_metrics=held_out,
        callbacks=[training.RunKeeper(args, len(splits.held_out)), dataset],
    )
    results = {}
    if args.do_train:
        training.set_optimizer(trainer, run)
        checkpoint = output.start(model, splits)
        with training.cores_lent_to_workers():
            results = trainer.train(resume_from_checkpoint=checkpoint).metrics
        training.shift_no_answer(model, run.no_answer_shift)

    validation = training.Evaluation(splits.validation, features)
    scores = validation.score(trainer) if splits.validation else {}
    output.finish(trainer, results, scores, validation.predictions)
    if scores:
        trainer.log_metrics("eval", scores)


if __name__ == "__main__":
    try:
        main()
        training.leave_process_group()
    except (ValueError, OSError, FloatingPointError) as error:
        sys.exit(f"error: {error}")
