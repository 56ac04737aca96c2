# The 41 tags of level 2 in the appendix, each with its tag among the 14 of level 1 as the coarse tag. The
# tokenizer's lists are tagloom's own.
code: bn
name: Bangla
source: Fahim Muhammad Hasan, "Comparison of Different POS Tagging Techniques for Some South Asian Languages" (2006)

tagset:
  - { tag: NP, coarse: NN, description: proper noun }
  - { tag: NC, coarse: NN, description: common noun }
  - { tag: NV, coarse: NN, description: verbal noun }
  - { tag: ADJ, coarse: ADJ, description: adjective }
  - { tag: CAR, coarse: CAR, description: cardinal }
  - { tag: ORD, coarse: ORD, description: ordinal }
  - { tag: FRA, coarse: FRA, description: fractional }
  - { tag: PP, coarse: PN, description: personal pronoun }
  - { tag: DP, coarse: PN, description: demonstrative pronoun }
  - { tag: IP, coarse: PN, description: indefinite pronoun }
  - { tag: RP, coarse: PN, description: relative pronoun }
  - { tag: REFP, coarse: PN, description: reflexive pronoun }
  - { tag: INCP, coarse: PN, description: inclusive pronoun }
  - { tag: RECP, coarse: PN, description: reciprocal pronoun }
  - { tag: CONJC, coarse: IND, description: connective conjunction }
  - { tag: CONJA, coarse: IND, description: adversative conjunction }
  - { tag: INTJ, coarse: IND, description: interjection }
  - { tag: VOC, coarse: IND, description: vocative }
  - { tag: INDO, coarse: IND, description: other indeclinable }
  - { tag: PRTA, coarse: IND, description: assertive particle }
  - { tag: PRTN, coarse: IND, description: negative particle }
  - { tag: PRTQ, coarse: IND, description: question particle }
  - { tag: ONO, coarse: IND, description: onomatope }
  - { tag: VF, coarse: VB, description: finite verb }
  - { tag: VNF, coarse: VB, description: non-finite verb }
  - { tag: VC, coarse: VB, description: causative verb }
  - { tag: IMP, coarse: VB, description: imperative verb }
  - { tag: VN, coarse: VB, description: negative verb }
  - { tag: VE, coarse: VB, description: existential verb }
  - { tag: POSTP, coarse: POSTP, description: postposition }
  - { tag: QUAN, coarse: QUAN, description: quantifier }
  - { tag: ADVT, coarse: ADV, description: temporal adverb }
  - { tag: ADVS, coarse: ADV, description: spatial adverb }
  - { tag: ADVM, coarse: ADV, description: adverb of manner }
  - { tag: PUNSF, coarse: PUNC, description: sentence-final punctuation }
  - { tag: PUNQ, coarse: PUNC, description: quotation mark }
  - { tag: PUNPAR, coarse: PUNC, description: parenthesis }
  - { tag: PUNMS, coarse: PUNC, description: mid-sentence punctuation }
  - { tag: PUNO, coarse: PUNC, description: other punctuation }
  - { tag: ABB, coarse: ABB, description: abbreviation }
  - { tag: OTHER, coarse: OTHER, description: other }

tokenizer:
  # The appendix has a hyphenated pronoun as one word.
  wordInternal: ["'", "-"]
  abbreviations:
    - ড. ডা. মো. মোসা. মি. খ্রি. পৃ. কি.মি. লি.
    - এ. বি. সি. ডি. এফ. এইচ. জি. জে. এল. এম. এন. পি. এস. টি. ভি.
    - Dr. Mr. Mrs. Ms. Prof. Rs.
