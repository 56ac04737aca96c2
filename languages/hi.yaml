# The tags and their meanings are those of the paper's Table 1. The coarse level and the tokenizer's lists are
# tagloom's own.
code: hi
name: Hindi
source: Vaishali Gupta, Nisheeth Joshi and Iti Mathur, "CRF based Part of Speech Tagger for domain specific Hindi Corpus"

tagset:
  - { tag: NN, coarse: noun, description: noun }
  - { tag: NNP, coarse: noun, description: proper noun }
  - { tag: NNC, coarse: noun, description: common noun }
  - { tag: PRP, coarse: pronoun, description: pronoun }
  - { tag: PREP, coarse: adposition, description: preposition }
  - { tag: VM, coarse: verb, description: "main verb, finite or not" }
  - { tag: VAUX, coarse: verb, description: auxiliary verb }
  - { tag: JJ, coarse: adjective, description: adjective }
  - { tag: RB, coarse: adverb, description: adverb }
  - { tag: RP, coarse: particle, description: particle }
  - { tag: QFNUM, coarse: quantifier, description: quantifier }
  - { tag: CC, coarse: conjunction, description: conjunction }
  - { tag: QW, coarse: question, description: question word }
  - { tag: INTF, coarse: particle, description: intensifier }
  - { tag: NEG, coarse: particle, description: negative }
  - { tag: SYM, coarse: symbol, description: symbol }
  - { tag: NONE, coarse: other, description: foreign word }

tokenizer:
  # Titles and measures, then the names of Latin letters, which serve as initials. Those that are also common
  # words (के, जी, पी, सी, आई, ओ) are left out, as a full stop after them may end a sentence.
  abbreviations:
    - डॉ. डा. प्रो. श्री. पं. स्व. मो. कु. रु. ई. ई.पू. सं. पृ. कि.मी. किमी. कि.ग्रा. से.मी. उ.प्र. म.प्र.
    - ए. बी. डी. एफ. एच. जे. एल. एम. एन. क्यू. आर. एस. टी. यू. वी. डब्ल्यू. एक्स. वाई.
    - Dr. Mr. Mrs. Ms. Prof. Rs.
  units: bn m km kg
