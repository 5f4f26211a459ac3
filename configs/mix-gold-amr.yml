# The graphs of the parser's last stage, `finish-amr`. The keys are those of mix.yml.
sources: []

# A few silver graphs keep the parser from forgetting news.
graphs:
  - {files: amr/lpp.dev.amr.gz, dev: true}
  - {files: amr/lpp.train.amr.gz}
  - {files: amr/guidelines.all.amr.gz, lenient: true}
  - {files: amr/wiser-dialogue.all.amr.gz, graphs: 400, lenient: true}
  - {files: amr/qald9.train.amr.gz, lenient: true}
  - {files: amr/massive.train.amr.gz, graphs: 600, lenient: true}
  - {files: amr/bio.train.amr.gz, graphs: 300, lenient: true}
  - {files: amr/bamboo-mrpc.train.amr.gz, graphs: 800, lenient: true}

lexicons:
  - amr/lexicon/propbank-lemma-rolesets.tsv.gz
  - amr/lexicon/verbalization-list-v1.06.txt.gz

held_out:
  - {files: pairs/wmt21-de-en.test.groups.jsonl.gz}
  - {files: pairs/mlqe-et-en.test.groups.jsonl.gz}
  - {files: pairs/spider.dev.groups.jsonl.gz}
  - {files: pairs/paranmt-small.test.jsonl.gz}
  - {files: detect/mrpc.test.jsonl.gz}
  - {files: detect/paws.test.jsonl.gz}
  - {files: detect/qqp-sample.all.jsonl.gz, last: 4000}
  - {files: downstream/snips.validate.jsonl.gz}
  - {files: downstream/banking77.test.jsonl.gz}
  - {files: downstream/clinc150.test.jsonl.gz}
  - {files: downstream/wnut17.test.jsonl.gz}
  - {files: detect/sts16.jsonl.gz}
  - {files: detect/multipit-expert.jsonl.gz}
  - {files: judged/parabank-eval.jsonl.gz}
  - {files: trees/masc.test.text.jsonl.gz}
  - {files: "amr/*.test.amr.gz"}
