# What the bundled reader's config has in place of its run's.
train_word_vectors: none # so that fine-tuning on a few rows leaves the table alone
credits:
  - "The bundled reader of hf_mpcn: its weights are under the Apache License 2.0."
  - The bundled reader's word vectors began as those of sentence-transformers/all-MiniLM-L6-v2, by the Sentence Transformers project, Apache-2.0.
  - The bundled reader learnt from model-labelled rows. Their questions are by a tuned google/flan-t5-small, by Google, Apache-2.0, and their labels by a tuned deepset/roberta-base-squad2, by deepset, CC BY 4.0.
  - SQuAD is by Rajpurkar, Zhang, Lopyrev and Liang (2016), labelled by their crowdworkers, CC BY-SA 4.0.
  - SQuAD 2.0 is by Rajpurkar, Jia and Liang (2018), labelled by their crowdworkers, CC BY-SA 4.0.
  - Natural Questions is by Kwiatkowski et al. (2019), CC BY-SA 3.0, as selected for QED by Lamm et al. (2020), CC BY-SA 3.0, by Liu et al. (2023), MIT, and for CLAPnq by Rosenthal et al. (2024), Apache-2.0.
  - TyDi QA is by Clark et al. (2020), Apache-2.0. AfriQA is by Ogundepo et al. and Masakhane (2023), CC BY 4.0. MLQA is by Lewis et al. (2020), CC BY-SA 3.0. Quoref is by Dasigi et al. (2019), CC BY 4.0. Their passages are from Wikipedia, CC BY-SA.
  - FairytaleQA is by Xu et al. (2022), Apache-2.0. TweetQA is by Xiong et al. (2019), CC BY-SA 4.0. cpgQA is by Mahbub et al. (2023), MIT. TAT-QA is by Zhu et al. (2021), CC BY 4.0.
  - Technical prose is from user guides by Amazon Web Services, CC BY-SA 4.0; help pages by the GNOME documentation team, CC BY-SA 3.0; The Rust Programming Language, by Klabnik, Nichols and contributors, MIT or Apache-2.0; and Python Enhancement Proposals in the public domain.
  - Official prose is from the handbook of the US General Services Administration's TTS, CC0; policies by GitHub, CC0, and by Basecamp, CC BY 4.0; and State of the Union addresses, in the public domain.
  - Everyday prose is from Wikinews, by its contributors, CC BY 2.5; OneStopEnglish, by Vajjala and Lučić (2018), CC BY-SA 4.0; posts by Stack Exchange users, CC BY-SA 2.5 to 4.0; and MASC, by Ide et al., CC BY 3.0 US.
  - Scientific prose is from MedQuAD, by Ben Abacha and Demner-Fushman (2019), CC BY 4.0; PLOS articles, by their authors, CC BY or CC0; and textbooks by OpenStax College, CC BY 3.0.
