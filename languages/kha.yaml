# The tags are those of the paper's Table VII, where JJ is misprinted. The paper explains only some of them:
# the other descriptions are the usual readings of the BIS names. The coarse level is a tag's first part.
code: kha
name: Khasi
source: Medari Janai Tham, "A Hybrid POS Tagger for Khasi, an Under Resourced Language"

tagset:
  - { tag: N_NN, coarse: N, description: common noun }
  - { tag: N_NNP, coarse: N, description: proper noun }
  - { tag: N_NST, coarse: N, description: noun of place or time }
  - { tag: PR_PRP, coarse: PR, description: personal pronoun }
  - { tag: PR_PRP_M, coarse: PR, description: pronominal marker }
  - { tag: PR_PRP_AUX, coarse: PR, description: pronoun joined with an auxiliary }
  - { tag: PR_PRF, coarse: PR, description: reflexive pronoun }
  - { tag: PR_PRL, coarse: PR, description: relative pronoun }
  - { tag: PR_PRQ, coarse: PR, description: question pronoun }
  - { tag: PR_PRI, coarse: PR, description: indefinite pronoun }
  - { tag: DM_DMD, coarse: DM, description: deictic demonstrative }
  - { tag: V_VM, coarse: V, description: main verb }
  - { tag: V_VAUX, coarse: V, description: auxiliary verb }
  - { tag: V_VAUX_VINF, coarse: V, description: infinitive marker }
  - { tag: JJ, coarse: JJ, description: adjective }
  - { tag: RB, coarse: RB, description: adverb }
  - { tag: IN, coarse: IN, description: preposition }
  - { tag: CC_CCD, coarse: CC, description: coordinating conjunction }
  - { tag: CC_CCS, coarse: CC, description: subordinating conjunction }
  - { tag: RP_RPD, coarse: RP, description: particle }
  - { tag: RP_CL, coarse: RP, description: classifier }
  - { tag: RP_INJ, coarse: RP, description: interjection }
  - { tag: RP_INTF, coarse: RP, description: intensifier }
  - { tag: RP_NEG, coarse: RP, description: negation }
  - { tag: RP_POS, coarse: RP, description: possessive particle }
  - { tag: QT_QTF, coarse: QT, description: quantifier }
  - { tag: QT_QTC, coarse: QT, description: cardinal }
  - { tag: QT_QTO, coarse: QT, description: ordinal }
  - { tag: RD_RDF, coarse: RD, description: foreign word }
  - { tag: RD_SYM, coarse: RD, description: symbol }
  - { tag: RD_PUNC, coarse: RD, description: punctuation }
  - { tag: RD_UNK, coarse: RD, description: unknown }
  - { tag: RD_ECH, coarse: RD, description: echo word }

tokenizer:
  # The apostrophe belongs to a contracted word, and the hyphen to a compound.
  wordInternal: ["'", "-"]

# Section IV A. The preposition "ïa" is not the prefix.
pseudoWords:
  - { name: _JING_, prefix: jing }
  - { name: _NONG_, prefix: nong }
  - { name: _MAW_, prefix: maw }
  - { name: _PYN_, prefix: pyn }
  - { name: _IA_, prefix: ïa, except: [ïa] }

# Section IV B. The last matches any word.
patterns:
  - { pattern: "[Jj]ing|[Nn]ong|[Mm]aw", tag: N_NN }
  - { pattern: "[Pp]yn|[Ïï]a.", tag: V_VM }
  - { pattern: ".*", tag: N_NN }
