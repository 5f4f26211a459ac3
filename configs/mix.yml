# What `prepare` reads from the data folder. Patterns that match no file are passed over.

# Paraphrases. `pairs` caps a corpus, because each public one covers a narrow domain.
# The named corpora all allow commercial use; the model card credits them.
sources:
  - {files: "*.jsonl", both_ways: true}
  - {files: "*.jsonl.gz", both_ways: true}
  - {files: "*.[ct]sv", both_ways: true}
  - {files: pairs/tatoeba.train.groups.jsonl.gz, pairs: 3000}
  - {files: pairs/bible-pd.train.groups.jsonl.gz, pairs: 2500}
  - {files: pairs/spider.train.groups.jsonl.gz, pairs: 1400}
  - {files: pairs/sgd.train.groups.jsonl.gz, pairs: 1200}
  - {files: pairs/paws.dev.jsonl.gz, pairs: 1000}
  - {files: pairs/advising.train.groups.jsonl.gz, pairs: 500}
  # Only there if you add it (docs/data.md). Its terms are not stated.
  - {files: pairs/paranmt-50m.train.jsonl.gz}

# Sentences from which passives, clefts and causal rewrites are made.
plain_text:
  - pairs/tatoeba.train.groups.jsonl.gz
  - trees/gum.train.text.jsonl.gz

# Public sentences of which corpus/rewrites holds rewrites, each under a hash of its sentence.
rewritten:
  - text/*.jsonl.gz
  - trees/gum.train.text.jsonl.gz
  - pairs/sgd.train.groups.jsonl.gz
  - pairs/spider.train.groups.jsonl.gz

# AMR graphs, for `prepare-amr`. A sentence counts once, from the first file that has it.
# Gold graphs are repeated, to weigh against the silver ones (bamboo, ukp), which a parser wrote.
graphs:
  - {files: "*.amr"}
  - {files: "*.amr.gz"}
  - {files: "*.penman"}
  - {files: amr/lpp.dev.amr.gz, dev: true}
  - {files: amr/bamboo-mrpc.dev.amr.gz, dev: true, lenient: true}
  - {files: amr/massive.dev.amr.gz, dev: true, lenient: true}
  - {files: amr/lpp.train.amr.gz, repeat: 3}
  - {files: amr/guidelines.all.amr.gz, repeat: 3, lenient: true}
  - {files: amr/wiser-dialogue.all.amr.gz, repeat: 2, lenient: true}
  - {files: amr/qald9.train.amr.gz, repeat: 2, lenient: true}
  - {files: amr/massive.train.amr.gz, lenient: true}
  - {files: amr/scout.all.amr.gz, lenient: true}
  - {files: amr/bio.train.amr.gz, lenient: true}
  - {files: amr/bamboo-mrpc.train.amr.gz, lenient: true}
  - {files: "amr/bamboo-stsb.*.amr.gz", without: {source: MSRpar}, lenient: true}
  - {files: "amr/bamboo-sick.*.amr.gz", graphs: 2500, lenient: true}
  - {files: "amr/ukp-*.amr.gz", lenient: true}

# These help to align concepts to words. They are not part of the model.
lexicons:
  - amr/lexicon/propbank-lemma-rolesets.tsv.gz
  - amr/lexicon/verbalization-list-v1.06.txt.gz

# Labelled pairs, for `prepare-pairs`. MRPC and QQP are for non-commercial use only.
labelled:
  - {files: "*.jsonl"}
  - {files: "*.jsonl.gz"}
  - {files: "*.[ct]sv"}
  - {files: detect/mrpc.train.jsonl.gz, loose: true, repeat: 3, rehearsed: 4000, official_split: true}
  - {files: detect/qqp-sample.all.jsonl.gz, loose: true, repeat: 2, rehearsed: 7000, svm_pairs: 2000}
  - {files: detect/paws.dev.jsonl.gz, repeat: 2, rehearsed: 7500, svm_pairs: 800}

# A row that shares a sentence with one of these is never trained or tuned on.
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
