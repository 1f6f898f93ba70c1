# What can be asked of the public services. Studies are in the GWAS Catalog, and eQTL sets in the eQTL Catalogue (release 7).
diseases:
  CD: {name: "Crohn's disease", accession: GCST004132, cases: 12194, controls: 28072}
  UC: {name: Ulcerative colitis, accession: GCST004133, cases: 12366, controls: 33609}
  IBD: {name: Inflammatory bowel disease, accession: GCST004131, cases: 25042, controls: 34915}
  RA: {name: Rheumatoid arthritis, accession: GCST90132223, cases: 22350, controls: 74823}
  T1D: {name: Type 1 diabetes, accession: GCST90014023, cases: 18942, controls: 501638}
  SLE: {name: Lupus, accession: GCST003156, cases: 5201, controls: 9066}
  MS: {name: Multiple sclerosis, accession: GCST005531, cases: 14498, controls: 24091, caveat: "Immunochip, so immune loci only"}
  PSOR: {name: Psoriasis, accession: GCST90472771, cases: 36466, controls: 458078}
  CeD: {name: Celiac disease, accession: GCST90558088, cases: 7173, controls: 330282}
  AS: {name: Ankylosing spondylitis, accession: GCST005529, cases: 10619, controls: 15145, caveat: "Immunochip, so immune loci only"}
  THY: {name: Hashimoto's thyroiditis, accession: GCST90018855, cases: 15654, controls: 379986, caveat: "the counts are of its European part"}

eqtls:
  QTD000021: {study: QTS000002, name: BLUEPRINT, cells: monocytes, n: 191}
  QTD000409: {study: QTS000024, name: Quach 2016, cells: naive monocytes, n: 200}
  QTD000414: {study: QTS000024, name: Quach 2016, cells: LPS-treated monocytes, n: 184}
  QTD000031: {study: QTS000002, name: BLUEPRINT, cells: CD4+ T cells, n: 167}
  QTD000612: {study: QTS000038, name: OneK1K, cells: naive CD4+ T cells, n: 981}
  QTD000479: {study: QTS000026, name: Schmiedel 2018, cells: naive CD4+ T cells, n: 88}
  QTD000484: {study: QTS000026, name: Schmiedel 2018, cells: activated CD4+ T cells, n: 89}
  QTD000110: {study: QTS000013, name: GEUVADIS, cells: LCLs, n: 445}

populations:
  EUR: European
  EAS: East Asian
  AFR: African
  SAS: South Asian
  AMR: Admixed American
