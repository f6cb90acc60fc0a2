# What the bundled reader's config has in place of its run's.
train_word_vectors: none # so that fine-tuning on a few rows leaves the table alone
credits:
  - "The bundled reader of hf_mpcn: its weights are under the Apache License 2.0."
  - The bundled reader's word vectors began as those of sentence-transformers/all-MiniLM-L6-v2, by the Sentence Transformers project, Apache-2.0.
  - The bundled reader's SQuAD rows were also model-labelled by a teacher, deepset/tinyroberta-squad2, by deepset, CC BY 4.0.
  - SQuAD is by Rajpurkar, Zhang, Lopyrev and Liang (2016), labelled by their crowdworkers, CC BY-SA 4.0.
  - SQuAD 2.0 is by Rajpurkar, Jia and Liang (2018), labelled by their crowdworkers, CC BY-SA 4.0.
  - Natural Questions is by Kwiatkowski et al. (2019), CC BY-SA 3.0, as selected for QED by Lamm et al. (2020), CC BY-SA 3.0, and by Liu et al. (2023), MIT.
  - TyDi QA is by Clark et al. (2020), Apache-2.0. AfriQA is by Ogundepo et al. and Masakhane (2023), CC BY 4.0. MLQA is by Lewis et al. (2020), CC BY-SA 3.0. Quoref is by Dasigi et al. (2019), CC BY 4.0. Their passages are from Wikipedia, CC BY-SA.
  - FairytaleQA is by Xu et al. (2022), Apache-2.0. TweetQA is by Xiong et al. (2019), CC BY-SA 4.0. cpgQA is by Mahbub et al. (2023), MIT. TAT-QA is by Zhu et al. (2021), CC BY 4.0.
