# The tags are those of the paper's Table 3, which gives no meanings. The descriptions and the coarse level follow
# the BIS tags of the same names; PRD, RDP and XAUX are not BIS names, so their coarse tags are guesses.
# The tokenizer's lists are tagloom's own.
code: gu
name: Gujarati
source: Manisha Prajapati and Archit Yajnik, "Part Of Speech Tagging Using Statistical Approach for Gujarati Text"

tagset:
  - { tag: NN, coarse: N, description: common noun }
  - { tag: NNP, coarse: N, description: proper noun }
  - { tag: NST, coarse: N, description: noun of place or time }
  - { tag: PRP, coarse: PR, description: personal pronoun }
  - { tag: PRF, coarse: PR, description: reflexive pronoun }
  - { tag: PRL, coarse: PR, description: relative pronoun }
  - { tag: PRQ, coarse: PR, description: question pronoun }
  - { tag: PRI, coarse: PR, description: indefinite pronoun }
  - { tag: PRD, coarse: PR, description: not explained in the paper }
  - { tag: DMD, coarse: DM, description: deictic demonstrative }
  - { tag: DMR, coarse: DM, description: relative demonstrative }
  - { tag: VM, coarse: V, description: main verb }
  - { tag: VNF, coarse: V, description: non-finite verb }
  - { tag: VNG, coarse: V, description: gerund }
  - { tag: VAUX, coarse: V, description: auxiliary verb }
  - { tag: XAUX, coarse: V, description: not explained in the paper }
  - { tag: JJ, coarse: JJ, description: adjective }
  - { tag: RB, coarse: RB, description: adverb }
  - { tag: PSP, coarse: PSP, description: postposition }
  - { tag: CCD, coarse: CC, description: coordinating conjunction }
  - { tag: CCS, coarse: CC, description: subordinating conjunction }
  - { tag: RPD, coarse: RP, description: particle }
  - { tag: RDP, coarse: RP, description: not explained in the paper }
  - { tag: NEG, coarse: RP, description: negation }
  - { tag: QTF, coarse: QT, description: quantifier }
  - { tag: QTC, coarse: QT, description: cardinal }
  - { tag: QTO, coarse: QT, description: ordinal }
  - { tag: PUNC, coarse: RD, description: punctuation }

tokenizer:
  # Gujarati ends sentences with a full stop, so only forms that are not also words are listed.
  abbreviations:
    - ડૉ. ડો. પ્રો. રૂ. તા. સ્વ. ઈ.સ. ઇ.સ. વિ.સં. કિ.મી. કિમી. સે.મી. કિ.ગ્રા. દા.ત. નં.
    - એમ. એન. એસ. એલ. એચ. એફ. આર. ડી. ટી.
    - Dr. Mr. Mrs. Ms. Prof. Rs.
