title: "spacy-paraphrase"
description: >
  Train the components. `spacy project run train` uses the small sample in `corpus/sample`;
  add `. --vars.data FOLDER` for your own data. See docs/training.md.

vars:
  data: "corpus/sample"
  written: "corpus/written"
  mix: "configs/mix.yml"
  pipeline: "en_core_web_sm"
  prepared: "corpus/prepared"
  prepared_amr: "corpus/prepared-amr"
  prepared_pairs: "corpus/prepared-pairs"
  contrasts: "corpus/contrasts"
  judged: "corpus/judged"
  output: "training"
  done: 0
  weights: "spacy_paraphrase/weights"

workflows:
  train: [prepare, train-sow, train-reap, finish-reap, prepare-amr, train-amr,
          prepare-pairs, train-encoder, fit-hybrid, fit-amr, fit-lsa]
  train-detector: [prepare-pairs, train-encoder, fit-hybrid, fit-amr, fit-lsa]

commands:
  - name: prepare
    help: "Parse and align the paraphrases, and mine SOW's examples"
    script:
      - >-
        python -m spacy_paraphrase prepare "${vars.data}" "${vars.prepared}"
        --mix "${vars.mix}" --written "${vars.written}" --pipeline "${vars.pipeline}"
    # The slashes keep interpolation from joining adjacent variables into one string.
    deps: ["${vars.data}/", "${vars.written}/", "${vars.mix}"]
    outputs: ["${vars.prepared}"]

  - name: train-sow
    help: "Train reorder_sow"
    script:
      - >-
        python -m spacy train configs/sow.cfg --output "${vars.output}/sow"
        --paths.train "${vars.prepared}/train.spacy" --paths.dev "${vars.prepared}/dev.spacy"
    deps: ["${vars.prepared}", "configs/sow.cfg"]
    outputs: ["${vars.output}/sow/model-last"]

  - name: train-reap
    help: "Train reap_paraphraser, with a sampled softmax for speed"
    script:
      - >-
        python -m spacy train configs/reap.cfg --output "${vars.output}/reap"
        --paths.train "${vars.prepared}/train.spacy" --paths.dev "${vars.prepared}/dev.spacy"
    deps: ["${vars.prepared}", "configs/reap.cfg"]
    outputs: ["${vars.output}/reap/model-last"]

  - name: finish-reap
    help: "Finish training reap_paraphraser, with the full softmax"
    script:
      - python -m spacy_paraphrase promote "${vars.output}/reap/model-last" "${vars.output}/reap"
      - >-
        python -m spacy train configs/reap-finish.cfg --output "${vars.output}/reap-finished"
        --paths.train "${vars.prepared}/train.spacy" --paths.dev "${vars.prepared}/dev.spacy"
        --paths.weights "${vars.output}/reap/reap.safetensors"
    deps: ["${vars.output}/reap/model-last", "${vars.prepared}/", "configs/reap-finish.cfg"]
    outputs: ["${vars.output}/reap-finished/model-last"]

  - name: train-critic
    help: "Train the critic that rates REAP's candidates; it does not depend on vars.data"
    script:
      - >-
        python -m spacy_paraphrase train-critic "${vars.judged}" "${vars.output}/critic"
        --contrasts "${vars.contrasts}"
    deps: ["${vars.judged}/", "${vars.contrasts}/"]
    outputs: ["${vars.output}/critic/critic.safetensors"]

  - name: prepare-amr
    help: "Align the AMR graphs to their sentences"
    script:
      - >-
        python -m spacy_paraphrase prepare-amr "${vars.data}" "${vars.prepared_amr}"
        --mix "${vars.mix}" --pipeline "${vars.pipeline}"
    deps: ["${vars.data}/", "${vars.mix}"]
    outputs: ["${vars.prepared_amr}"]

  - name: train-amr
    help: "Train amr_parser"
    script:
      - >-
        python -m spacy train configs/amr.cfg --output "${vars.output}/amr"
        --paths.train "${vars.prepared_amr}/train.spacy" --paths.dev "${vars.prepared_amr}/dev.spacy"
    deps: ["${vars.prepared_amr}", "configs/amr.cfg"]
    outputs: ["${vars.output}/amr/model-last"]

  - name: prepare-pairs
    help: "Split the labelled pairs, and add hard cases"
    script:
      - >-
        python -m spacy_paraphrase prepare-pairs "${vars.data}" "${vars.prepared_pairs}"
        --mix "${vars.mix}" --written "${vars.written}" --written "${vars.contrasts}"
        --unseen benchmarks/hard_cases.jsonl --pipeline "${vars.pipeline}"
    deps: ["${vars.data}/", "${vars.written}/", "${vars.contrasts}/", "${vars.mix}"]
    outputs: ["${vars.prepared_pairs}"]

  - name: train-encoder
    help: "Tune the detector's pair encoder"
    script:
      - >-
        python -m spacy train configs/encoder.cfg --output "${vars.output}/encoder"
        --paths.train "${vars.prepared_pairs}/train.spacy" --paths.dev "${vars.prepared_pairs}/dev.spacy"
    deps: ["${vars.prepared_pairs}", "configs/encoder.cfg"]
    outputs: ["${vars.output}/encoder/model-last"]

  - name: resume-encoder
    help: "Go on with an interrupted train-encoder; give its last printed step as --vars.done"
    script:
      - python -m spacy_paraphrase promote "${vars.output}/encoder/model-last" "${vars.output}/encoder"
      - >-
        python -m spacy train configs/encoder.cfg --output "${vars.output}/encoder"
        --paths.train "${vars.prepared_pairs}/train.spacy" --paths.dev "${vars.prepared_pairs}/dev.spacy"
        --paths.weights "${vars.output}/encoder/detector-hybrid.safetensors" --resume.done ${vars.done}
    no_skip: true

  - name: fit-hybrid
    help: "Fit the default detector's SVM, on pairs that the encoder has not seen"
    script:
      - python -m spacy_paraphrase promote "${vars.output}/encoder/model-last" "${vars.output}/encoder"
      - >-
        python -m spacy train configs/detector.cfg --output "${vars.output}/detector-hybrid"
        --paths.train "${vars.prepared_pairs}/held.spacy" --paths.dev "${vars.prepared_pairs}/dev.spacy"
        --paths.encoder "${vars.output}/encoder/detector-hybrid.safetensors"
    deps: ["${vars.output}/encoder/model-last", "${vars.prepared_pairs}/", "configs/detector.cfg"]
    outputs: ["${vars.output}/detector-hybrid/model-last"]

  - name: fit-amr
    help: "Fit the detector's preset with no encoder"
    script:
      - >-
        python -m spacy train configs/detector.cfg --output "${vars.output}/detector-amr"
        --paths.train "${vars.prepared_pairs}/svm.spacy" --paths.dev "${vars.prepared_pairs}/dev.spacy"
        --components.amr_paraphrase_detector.method amr
    deps: ["${vars.prepared_pairs}/", "configs/detector.cfg"]
    outputs: ["${vars.output}/detector-amr/model-last"]

  - name: fit-lsa
    help: "Fit the paper's PageRank LSA"
    script:
      - >-
        python -m spacy train configs/detector.cfg --output "${vars.output}/detector-pagerank_lsa"
        --paths.train "${vars.prepared_pairs}/svm.spacy" --paths.dev "${vars.prepared_pairs}/dev.spacy"
        --components.amr_paraphrase_detector.method pagerank_lsa
    deps: ["${vars.prepared_pairs}/", "configs/detector.cfg"]
    outputs: ["${vars.output}/detector-pagerank_lsa/model-last"]

  - name: paper-table
    help: "Print the detection paper's table on MRPC, beside its published figures"
    script:
      - python -m benchmarks.paper "${vars.data}"
    no_skip: true

  - name: promote-sow
    help: "Replace the package's shipped SOW weights with the trained ones"
    script:
      - python -m spacy_paraphrase promote "${vars.output}/sow/model-last" "${vars.weights}"
    deps: ["${vars.output}/sow/model-last"]
    no_skip: true

  - name: promote-reap
    help: "Replace the package's shipped REAP weights with the trained ones"
    script:
      - python -m spacy_paraphrase promote "${vars.output}/reap-finished/model-last" "${vars.weights}"
    deps: ["${vars.output}/reap-finished/model-last"]
    no_skip: true

  - name: promote-critic
    help: "Replace the package's shipped critic with the trained one"
    script:
      - >-
        python -c "import shutil, sys; shutil.copy(*sys.argv[1:])"
        "${vars.output}/critic/critic.safetensors" "${vars.weights}/critic.safetensors"
    deps: ["${vars.output}/critic/critic.safetensors"]
    no_skip: true

  - name: promote-amr
    help: "Replace the package's shipped AMR weights with the trained ones"
    script:
      - python -m spacy_paraphrase promote "${vars.output}/amr/model-last" "${vars.weights}"
    deps: ["${vars.output}/amr/model-last"]
    no_skip: true

  - name: promote-detector
    help: "Replace the package's shipped weights of the detector's presets with the trained ones"
    script:
      - python -m spacy_paraphrase promote "${vars.output}/detector-hybrid/model-last" "${vars.weights}"
      - python -m spacy_paraphrase promote "${vars.output}/detector-amr/model-last" "${vars.weights}"
      - python -m spacy_paraphrase promote "${vars.output}/detector-pagerank_lsa/model-last" "${vars.weights}"
    no_skip: true
