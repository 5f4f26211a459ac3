from pathlib import Path

from setuptools import find_packages, setup

PACKAGE = "spacy_paraphrase"


def registered(module: str, functions: dict[str, str]) -> list[str]:
    return [f"{PACKAGE}.{name}.v1 = {PACKAGE}.{module}:{f}" for name, f in functions.items()]


setup(
    name="spacy-paraphrase",
    version="0.1.0",
    description="Syntax-controlled paraphrasing, paraphrase detection and AMR parsing for spaCy",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT (code); see spacy_paraphrase/weights/README.md for the weights",
    python_requires=">=3.11",
    packages=find_packages(include=[PACKAGE, f"{PACKAGE}.*"]),
    package_data={
        PACKAGE: [
            "py.typed",
            "weights/*.safetensors",
            "weights/*.md",
            "**/*.txt",
            "viz/templates/*",
        ]
    },
    install_requires=[
        "spacy>=3.8,<4",
        "torch>=2.6,<3",
        "transformers>=5,<6",
        "tokenizers>=0.22",
        "huggingface_hub>=1.3",
        "peft>=0.18,<1",
        "onnxruntime>=1.20,<2",
        "onnx>=1.17,<2",
        "safetensors>=0.5",
        "penman>=1.3,<2",
        "sacrebleu>=2.4,<3",
        "numpy>=1.26",
        "scipy>=1.11",
        "scikit-learn>=1.5,<2",
        "usearch>=2.26,<3",  # unlike FAISS, it brings no OpenMP to clash with torch's on macOS
        "filelock>=3.12",
        "srsly>=2.4",
        "weasel>=0.4",
        "tqdm>=4.66",
        "typer>=0.19",
        "rapidfuzz>=3",
        "regex>=2023.6",
        "markdown-it-py>=3,<5",
        "jinja2>=3.1",
        "openpyxl>=3.1,<4",
        "defusedxml>=0.7",  # with which openpyxl refuses XML bombs
        "pyyaml>=6",
        "packaging>=22",
        "setuptools>=70.1",
    ],
    extras_require={
        # amrlib imports the last two without declaring them.
        "amrlib": ["amrlib>=0.8.1,<0.9", "unidecode", "word2number"],
        "benepar": ["benepar>=0.2,<0.3"],
        # Ray 2.64 is to drop `max_task_retries`, without which a fatal row is retried for ever.
        "ray": ["ray[data]>=2.61,<2.64"],
        "transformers": ["spacy-transformers>=2.0.3,<3"],
    },
    entry_points={
        "console_scripts": [f"spacy-paraphrase = {PACKAGE}.cli:main"],
        "spacy_factories": [
            f"reorder_sow = {PACKAGE}.components.reorderer:make_reorderer",
            f"reap_paraphraser = {PACKAGE}.components.paraphraser:make_paraphraser",
            f"amr_parser = {PACKAGE}.components.amr_parser:make_amr_parser",
            f"amr_paraphrase_detector = {PACKAGE}.components.detector:make_detector",
            f"benepar = {PACKAGE}.components.benepar_pipe:make_benepar",
        ],
        "spacy_architectures": registered(
            "components.architectures",
            {
                "Sow": "build_sow",
                "Reap": "build_reap",
                "PaperReap": "build_paper_reap",
                "Amr": "build_amr",
                "Tok2VecAmr": "build_tok2vec_amr",
                "PairEncoder": "build_pair_encoder",
            },
        ),
        "spacy_scorers": registered(
            "components.scorers",
            {
                "OrderScorer": "create_order_scorer",
                "ParaphraseScorer": "create_paraphrase_scorer",
                "AmrScorer": "create_amr_scorer",
                "DetectionScorer": "create_detection_scorer",
            },
        ),
        "spacy_misc": registered(
            "components.reorderer",
            {
                "Constituents": "create_best_parser",
                "DependencyConstituents": "create_constituent_parser",
            },
        )
        + registered("components.listening", {"SentenceSpans": "create_span_getter"})
        + registered("components.packaged", {"PackagedFolder": "packaged_folder"}),
        "spacy_readers": registered("training.corpora.prepared", {"Corpus": "create_reader"}),
        "spacy_augmenters": registered(
            "training.augmenter", {"ParaphraseAugmenter": "create_augmenter"}
        ),
        "spacy_batchers": registered(
            "training.corpora.prepared", {"LengthBatcher": "create_batcher"}
        ),
        "thinc_schedules": registered(
            "training.corpora.prepared", {"CorpusSchedule": "create_schedule"}
        ),
    },
)
