# Written by `python -m hmmdiv.settings.reference` from src/hmmdiv/settings.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  CorpusSettings:
    additionalProperties: false
    description: Where the recordings and transcripts are.
    properties:
      format:
        description: How the corpus is laid out.
        enum:
        - folder
        - kaldi
        - speechocean762
        - synthetic
        - table
        - timit
        title: Format
        type:
        - string
        - number
      path:
        anyOf:
        - type:
          - string
          - number
        - type: 'null'
        default: null
        description: The corpus's folder, or its table.
        title: Path
      audio:
        anyOf:
        - type:
          - string
          - number
        - type: 'null'
        default: null
        description: The folder that relative audio paths start at, if not the usual one.
        title: Audio
      channel:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The channel to use, counted from 1. Otherwise all are mixed down.
        title: Channel
      tier:
        anyOf:
        - type:
          - string
          - number
        - type: 'null'
        default: null
        description: The TextGrid or ELAN tier, or the CHAT speaker, that holds the utterances. By default,
          the only one or else the child's, `CHI`.
        title: Tier
      speaker_from:
        default: folder
        description: 'What names the speaker in a `folder` corpus: the folder, the recording''s file name,
          or the participant''s name in a CHAT or ELAN file.'
        enum:
        - folder
        - file
        - participant
        title: Speaker From
        type:
        - string
        - number
      speakers:
        anyOf:
        - type:
          - string
          - number
        - type: number
        - items:
            anyOf:
            - type:
              - string
              - number
            - type: number
          type: array
        default: []
        description: Tables with a row a speaker, whose columns are added to the corpus's.
        title: Speakers
      columns:
        additionalProperties:
          type:
          - string
          - number
        default: {}
        description: 'Your tables'' own names for columns, as in `{audio: path}`.'
        title: Columns
        type: object
      include:
        additionalProperties:
          anyOf:
          - type:
            - string
            - number
          - type: number
          - items:
              anyOf:
              - type:
                - string
                - number
              - type: number
            type: array
        default: {}
        description: Keep only rows with one of these values in each column; `*` is a wildcard.
        title: Include
        type: object
      exclude:
        additionalProperties:
          anyOf:
          - type:
            - string
            - number
          - type: number
          - items:
              anyOf:
              - type:
                - string
                - number
              - type: number
            type: array
        default: {}
        description: Leave out rows with any of these values; `*` is a wildcard.
        title: Exclude
        type: object
      transcripts:
        anyOf:
        - enum:
          - words
          - phones
          type:
          - string
          - number
        - type: 'null'
        default: null
        description: What the transcripts are. By default, phones if the corpus has them and no lexicon
          is given, and otherwise words.
        title: Transcripts
      lexicon:
        anyOf:
        - type:
          - string
          - number
        - type: number
        - items:
            anyOf:
            - type:
              - string
              - number
            - type: number
          type: array
        default: []
        description: 'Pronunciations, where transcripts are words: one file or several. `cmudict`, the
          default, names the CMU Pronouncing Dictionary.'
        title: Lexicon
      language:
        anyOf:
        - type:
          - string
          - number
        - type: 'null'
        default: null
        description: The language in which numerals are read, as a code such as `de`. By default, English
          if the lexicon is in ARPAbet.
        title: Language
      phone_map:
        anyOf:
        - type:
          - string
          - number
        - additionalProperties:
            anyOf:
            - type:
              - string
              - number
            - type: 'null'
          type: object
        - type: 'null'
        default: null
        description: 'Folds phones before training: a file of two columns, or a mapping.'
        title: Phone Map
      scoring_map:
        anyOf:
        - type:
          - string
          - number
        - additionalProperties:
            anyOf:
            - type:
              - string
              - number
            - type: 'null'
          type: object
        - type: 'null'
        default: null
        description: 'Folds phones for scoring alone: a file of two columns, or a mapping.'
        title: Scoring Map
      max_skipped:
        default: 0.05
        description: Stop if more than this share of a group is unusable.
        maximum: 1
        minimum: 0
        title: Max Skipped
        type: number
      synthetic:
        $ref: '#/$defs/SyntheticSettings'
    required:
    - format
    title: CorpusSettings
    type: object
  DiagnosticsSettings:
    additionalProperties: false
    description: Further analyses of each recipe's final models. [diagnostics.md](diagnostics.md) has
      more.
    properties:
      cross_groups:
        default: false
        description: Score every group's models on every group's test speakers, and measure the ADD between
          the groups' models of the same phone.
        title: Cross Groups
        type: boolean
      durations:
        default: false
        description: Set each model's exact durations and expected visits against those of aligned test
          speech.
        title: Durations
        type: boolean
      dependence:
        default: false
        description: Measure how frames depend on each other, in test speech and in the models.
        title: Dependence
        type: boolean
      stop_on_wrong_transcripts:
        default: true
        description: Stop if most of a group's training or test recordings do not fit their transcripts.
          `false` goes on, and still lists them. See [alignment.md](alignment.md).
        title: Stop On Wrong Transcripts
        type: boolean
    title: DiagnosticsSettings
    type: object
  DivergenceSettings:
    additionalProperties: false
    description: What is measured after each iteration.
    properties:
      methods:
        default:
        - bound
        - variational
        description: State divergences to compute ADD with. `bound` is always computed.
        items:
          enum:
          - bound
          - matched
          - variational
          - sampled
          type:
          - string
          - number
        title: Methods
        type: array
      min_examples:
        default: 10
        description: Phones with fewer training examples are left out of GADD.
        minimum: 1
        title: Min Examples
        type: integer
      held_out:
        default: true
        description: Also measure `held_out_separability`, with models trained again without some of the
          training speakers.
        title: Held Out
        type: boolean
    title: DivergenceSettings
    type: object
  FeatureSettings:
    additionalProperties: false
    description: How audio becomes frames.
    properties:
      convention:
        default: htk
        description: Whose MFCCs to compute.
        enum:
        - htk
        - librosa
        title: Convention
        type:
        - string
        - number
      sample_rate:
        default: 16000
        description: Recordings are resampled to this rate, in Hz.
        maximum: 48000
        minimum: 8000
        title: Sample Rate
        type: integer
      exact_rate:
        default: false
        description: Place `htk`'s filters by the true rate. HCopy rounds a rate that does not divide
          10,000,000, so this changes nothing at 8 or 16 kHz.
        title: Exact Rate
        type: boolean
      deltas:
        default: 2
        description: '0: the 13 statics alone; 1: with deltas; 2: and accelerations.'
        maximum: 2
        minimum: 0
        title: Deltas
        type: integer
      trim_silence:
        default: true
        description: 'Keep silence from moving results: drop frames over 0.15 s from speech, take the
          cepstral mean over speech, start `sil` from quiet frames, and leave a phone that learnt silence
          out of GADD. false: HTK''s features and flat start.'
        title: Trim Silence
        type: boolean
      normalize:
        default: false
        description: Give each speaker's features zero mean and unit variance.
        title: Normalize
        type: boolean
      warp:
        default: false
        description: Normalise each speaker's vocal-tract length (VTLN), by likelihood.
        title: Warp
        type: boolean
      splice:
        default: 0
        description: 'From `training.lda_at` on, join this many frames of statics on each side of a frame,
          and project them by LDA and MLLT. 0: never.'
        maximum: 10
        minimum: 0
        title: Splice
        type: integer
      lda_dimensions:
        default: 40
        description: The features that LDA keeps.
        maximum: 100
        minimum: 1
        title: Lda Dimensions
        type: integer
    title: FeatureSettings
    type: object
  ModelSettings:
    additionalProperties: false
    description: The shape of each phone's HMM.
    properties:
      states:
        default: 3
        description: Emitting states a phone.
        maximum: 12
        minimum: 1
        title: States
        type: integer
      skips:
        default: false
        description: Let a path jump over one state.
        title: Skips
        type: boolean
      chain:
        default: 1
        description: Tied copies of each state in a row, for negative-binomial durations.
        maximum: 6
        minimum: 1
        title: Chain
        type: integer
    title: ModelSettings
    type: object
  Recipe:
    additionalProperties: false
    description: A named set of the five sections.
    properties:
      features:
        $ref: '#/$defs/FeatureSettings'
      model:
        $ref: '#/$defs/ModelSettings'
      training:
        $ref: '#/$defs/TrainingSettings'
      recognition:
        $ref: '#/$defs/RecognitionSettings'
      divergence:
        $ref: '#/$defs/DivergenceSettings'
      name:
        description: The recipe's name in tables and figures.
        minLength: 1
        title: Name
        type:
        - string
        - number
      phone_map:
        anyOf:
        - type:
          - string
          - number
        - additionalProperties:
            anyOf:
            - type:
              - string
              - number
            - type: 'null'
          type: object
        - type: 'null'
        default: null
        description: 'Merges phones for this recipe''s models: a file of two columns, or a mapping. Every
          recipe of the study is then scored on the merged classes.'
        title: Phone Map
    required:
    - name
    title: Recipe
    type: object
  RecognitionSettings:
    additionalProperties: false
    description: The phone loop, and how its hypotheses are scored.
    properties:
      bigram:
        default: group
        description: Estimate the bigram from the group's training transcripts, from those of all groups,
          or make all phones equally likely.
        enum:
        - group
        - shared
        - none
        title: Bigram
        type:
        - string
        - number
      bigram_weight:
        anyOf:
        - maximum: 1000
          minimum: 0
          type: number
        - type: 'null'
        default: null
        description: Scales the bigram's logarithm. Unless given, it is chosen on held-out training speakers.
        title: Bigram Weight
      insertion_penalty:
        anyOf:
        - maximum: 1000
          minimum: -1000
          type: number
        - type: 'null'
        default: null
        description: Added to the natural log score for each phone. Unless given, it is chosen on held-out
          training speakers.
        title: Insertion Penalty
      tune:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: '`true` chooses both even if they are given, and searches from the given values.
          `false` chooses neither, and takes 12 and -5 for any that is not given.'
        title: Tune
      pronunciations:
        default: any
        description: Which of a word's listed pronunciations scoring takes as right.
        enum:
        - any
        - first
        title: Pronunciations
        type:
        - string
        - number
    title: RecognitionSettings
    type: object
  ReportSettings:
    additionalProperties: false
    description: How results are drawn.
    properties:
      formats:
        default:
        - png
        description: File formats of the figures. PNG is always written.
        items:
          enum:
          - png
          - pdf
          - svg
          type:
          - string
          - number
        title: Formats
        type: array
      phone_order:
        default: phonetic
        description: Order the phones of a matrix by manner of articulation, or as the leaves of the group's
          dendrogram.
        enum:
        - phonetic
        - clustered
        title: Phone Order
        type:
        - string
        - number
    title: ReportSettings
    type: object
  SyntheticSettings:
    additionalProperties: false
    description: The size of the demo's corpus.
    properties:
      ages:
        default:
        - 5
        - 6
        - 7
        - 8
        - 9
        - 10
        - 11
        - 12
        - 13
        - 14
        - 15
        - 16
        - 17
        - 18
        - 30
        description: Ages to synthesise.
        items:
          maximum: 90
          minimum: 3
          type: integer
        maxItems: 88
        minItems: 1
        title: Ages
        type: array
      speakers:
        default: 8
        description: Speakers of each age.
        maximum: 1000
        minimum: 2
        title: Speakers
        type: integer
      utterances:
        default: 10
        description: Utterances of each speaker.
        maximum: 1000
        minimum: 1
        title: Utterances
        type: integer
    title: SyntheticSettings
    type: object
  TrainingSettings:
    additionalProperties: false
    description: The schedule of EM.
    properties:
      mixtures:
        default:
        - 1
        - 1
        - 1
        - 1
        - 2
        - 2
        - 2
        - 2
        - 4
        - 4
        - 4
        - 4
        - 8
        - 8
        - 8
        - 8
        description: Gaussians a state, one entry an iteration.
        items:
          maximum: 256
          minimum: 1
          type: integer
        maxItems: 99
        minItems: 1
        title: Mixtures
        type: array
      speaker_share:
        default: 1
        description: Train on this share of each group's training speakers, rounded up. A smaller share's
          speakers are among a larger one's.
        exclusiveMinimum: 0
        maximum: 1
        title: Speaker Share
        type: number
      variance_floor:
        default: 0.01
        description: The least variance, as a share of the global variance.
        exclusiveMinimum: 0
        maximum: 1
        title: Variance Floor
        type: number
      pauses_from:
        default: 3
        description: The first iteration that allows a pause between words.
        minimum: 1
        title: Pauses From
        type: integer
      lda_at:
        default: 5
        description: The first iteration on projected frames, if `features.splice` is set.
        minimum: 2
        title: Lda At
        type: integer
      fmllr_at:
        default: []
        description: The iterations that begin by estimating each speaker's fMLLR transform.
        items:
          minimum: 2
          type: integer
        maxItems: 99
        title: Fmllr At
        type: array
      pooled_iterations:
        default: 0
        description: How many of the first iterations train on all groups' training speakers. Later ones
          adapt those models to each group by MAP.
        minimum: 0
        title: Pooled Iterations
        type: integer
      prior_frames:
        default: 20
        description: How many of a group's frames each pooled Gaussian is worth in MAP.
        exclusiveMinimum: 0
        maximum: 1000000.0
        title: Prior Frames
        type: number
      mmi_iterations:
        default: 0
        description: Discriminative iterations after those of `mixtures`.
        minimum: 0
        title: Mmi Iterations
        type: integer
      mmi_scale:
        default: 0.06
        description: Scales acoustic log-likelihoods against the bigram in MMI.
        exclusiveMinimum: 0
        maximum: 1
        title: Mmi Scale
        type: number
      mmi_boost:
        default: 0.5
        description: 'What a rival path gains in MMI for a frame in a wrong phone. 0: plain MMI.'
        maximum: 5
        minimum: 0
        title: Mmi Boost
        type: number
    title: TrainingSettings
    type: object
additionalProperties: false
description: Only `corpus` is required. Relative paths start at the working directory.
properties:
  corpus:
    $ref: '#/$defs/CorpusSettings'
  group_by:
    anyOf:
    - type:
      - string
      - number
    - type: number
    - items:
        anyOf:
        - type:
          - string
          - number
        - type: number
      type: array
    default:
    - age
    description: The column that groups speakers, or several. With `[]`, or by default in a corpus with
      no ages, there is one group, `all`.
    title: Group By
  groups:
    anyOf:
    - type:
      - string
      - number
    - type: number
    - items:
        anyOf:
        - type:
          - string
          - number
        - type: number
      type: array
    - type: 'null'
    default: null
    description: Ages (`6`), ranges (`8-10`, `18+`, `2;0-2;5`) or column values. With several columns,
      one of each, joined by `/`.
    title: Groups
  test_only:
    anyOf:
    - type:
      - string
      - number
    - type: number
    - items:
        anyOf:
        - type:
          - string
          - number
        - type: number
      type: array
    default: []
    description: Groups that train no models. Every other group's models are tested on them, as by `diagnostics.cross_groups`,
      which this turns on.
    title: Test Only
  split:
    default: given
    description: Use the corpus's train/test split if it has one, or draw a new one by speaker. `utterances`
      puts the same speakers on both sides, and labels the results so.
    enum:
    - given
    - new
    - utterances
    title: Split
    type:
    - string
    - number
  folds:
    anyOf:
    - maximum: 50
      minimum: 2
      type: integer
    - type: 'null'
    default: null
    description: Cross-validate by speaker, in place of one split.
    title: Folds
  equalize:
    anyOf:
    - enum:
      - speech
      - speakers
      type:
      - string
      - number
    - type: 'null'
    default: null
    description: Cut every group's training data to that of the smallest.
    title: Equalize
  seed:
    default: 0
    description: Seeds every random choice.
    minimum: 0
    title: Seed
    type: integer
  features:
    $ref: '#/$defs/FeatureSettings'
  model:
    $ref: '#/$defs/ModelSettings'
  training:
    $ref: '#/$defs/TrainingSettings'
  recognition:
    $ref: '#/$defs/RecognitionSettings'
  divergence:
    $ref: '#/$defs/DivergenceSettings'
  output:
    default: results/study
    description: The folder for all results.
    minLength: 1
    title: Output
    type:
    - string
    - number
  speaker_shares:
    default: []
    description: 'For learning curves: adds a copy of each recipe that trains on each of these shares
      of the speakers, with a name such as `default 25%`.'
    items:
      exclusiveMinimum: 0
      maximum: 1
      type: number
    maxItems: 20
    title: Speaker Shares
    type: array
  recipes:
    description: Each has a name and overrides the five sections by key; lists replace. Without any there
      is one, named `default`.
    items:
      $ref: '#/$defs/Recipe'
    maxItems: 100
    title: Recipes
    type: array
  breakdown:
    anyOf:
    - type:
      - string
      - number
    - type: number
    - items:
        anyOf:
        - type:
          - string
          - number
        - type: number
      type: array
    default: []
    description: Columns of the corpus or its speakers tables by which to give accuracy too. Changing
      it trains nothing again.
    title: Breakdown
  diagnostics:
    $ref: '#/$defs/DiagnosticsSettings'
  report:
    $ref: '#/$defs/ReportSettings'
  iterations_per_job:
    anyOf:
    - minimum: 1
      type: integer
    - type: 'null'
    default: null
    description: On a cluster, split training and recognition into jobs of this many iterations. Results
      do not change.
    title: Iterations Per Job
required:
- corpus
title: Study
type: object
