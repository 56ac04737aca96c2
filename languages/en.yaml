# The 17 universal tags, and tokens as the English Web Treebank cuts them. The coarse level is the three groups
# of the Universal Dependencies guidelines.
code: en
name: English
source: Universal Dependencies

tagset:
  - { tag: ADJ, coarse: open, description: adjective }
  - { tag: ADV, coarse: open, description: adverb }
  - { tag: INTJ, coarse: open, description: interjection }
  - { tag: NOUN, coarse: open, description: noun }
  - { tag: PROPN, coarse: open, description: proper noun }
  - { tag: VERB, coarse: open, description: verb }
  - { tag: ADP, coarse: closed, description: adposition }
  - { tag: AUX, coarse: closed, description: auxiliary }
  - { tag: CCONJ, coarse: closed, description: coordinating conjunction }
  - { tag: DET, coarse: closed, description: determiner }
  - { tag: NUM, coarse: closed, description: numeral }
  - { tag: PART, coarse: closed, description: particle }
  - { tag: PRON, coarse: closed, description: pronoun }
  - { tag: SCONJ, coarse: closed, description: subordinating conjunction }
  - { tag: PUNCT, coarse: other, description: punctuation }
  - { tag: SYM, coarse: other, description: symbol }
  - { tag: X, coarse: other, description: other }

tokenizer:
  abbreviations:
    - Mr. Mrs. Ms. Dr. Drs. Prof. Rev. Hon. Jr. Sr. St. Sts. Mt. Ft. Messrs.
    - Gen. Col. Lt. Maj. Capt. Sgt. Cpl. Pvt. Adm. Gov. Sen. Rep. Reps. Pres.
    - Inc. Corp. Co. Ltd. Bros. Dept. Univ. Assn. Ave. Blvd. Rd. Attn.
    - Jan. Feb. Mar. Apr. Jun. Jul. Aug. Sep. Sept. Oct. Nov. Dec. Mon. Tue. Tues. Wed. Thu. Thur. Thurs. Fri.
    - Calif. Fla. Va. Fig. Vol. Sec. Rs.
    - etc. vs. v. eg. ie. cf. al. approx. esp. ext. pp. lb. oz.
  clitics: "n't 's 'm 're 've 'll 'd"
  contractions:
    [can not, gon na, wan na, got ta, out ta, lem me, gim me, do nt, does nt, did nt, ca nt, wo nt, ai nt, is nt,
     are nt, was nt, were nt, has nt, have nt, had nt, could nt, would nt, should nt, i m, i ve, you re, you ve,
     you ll, they re, they ve, that s, there s, what s, he s, she s]
  hyphenPrefixes: e anti co counter ex inter intra micro mid multi neo non post pre pro re semi socio sub un
  units: am pm k m b bn mm cm km ft kg g lb lbs oz mph hz kb mb gb min mins hr hrs
  sentenceStarters: The This That These Those There He She It We They You But However If When What In Please
