# The published loci. Nothing here is data: each file is downloaded from where its authors put it, and checked.
# A file's address follows the base address of LOCUSLENS_PUBLISHED, and its licence is that of its repository.
loci:
  TNFSF15:
    story: "Crohn's disease and TNFSF15's expression in monocytes lie on one haplotype. coloc calls them shared, but two variants in LD cannot be ruled out. In LCLs there is no eQTL to compare."
    cite: [de_lange, blueprint, dice, bulyk, genomes]
    build: GRCh38
    panel: {file: ibd_104.rds, form: r_genotypes}
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Crohn's disease, file: TNFSF15_CD_deLange_2017.sumstat, type: binary, n: 40266, cases: 12194}
    - {name: TNFSF15 in monocytes (BLUEPRINT), file: TNFSF15.BLUEPRINT_monocyte.sumstat, type: quantitative, sd: 1, gene: TNFSF15, cells: monocytes, n: 191}
    - {name: TNFSF15 in monocytes (DICE), file: TNFSF15.DICE_monocyte.sumstat, type: quantitative, sd: 1, gene: TNFSF15, cells: monocytes, n: 91}
    - {name: TNFSF15 in LCLs, file: TNFSF15.LCL_GGGT_meta.sumstat, type: quantitative, sd: 1, gene: TNFSF15, cells: LCLs}
    - {name: LCL chromatin accessibility, file: TNFSF15.ATAC_chr9_114805662_114807160.Kumasaka.sumstat, type: quantitative, sd: 1, cells: LCLs, n: 100}
    - {name: Ulcerative colitis, file: TNFSF15_UC_deLange_2017.sumstat, type: binary, n: 45975, cases: 12366}
    - {name: Inflammatory bowel disease, file: TNFSF15_IBD_deLange_2017.sumstat, type: binary, n: 59957, cases: 25042}
  CARD9:
    story: "The strongest variant, the missense rs4077515, is absent from the LD panel, and still in the credible set. The risk allele also lowers CARD9's expression."
    cite: [de_lange, bulyk, genomes]
    build: GRCh38
    panel: {file: ibd_106.rds, form: r_genotypes}
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Crohn's disease, file: CARD9_CD_deLange_2017.sumstat, type: binary, n: 40266, cases: 12194}
    - {name: CARD9 in LCLs, file: CARD9.LCL_GGGT_meta.sumstat, type: quantitative, sd: 1, gene: CARD9, cells: LCLs}
    - {name: LCL chromatin accessibility, file: CARD9.ATAC_chr9_136372421_136374081.Kumasaka.sumstat, type: quantitative, sd: 1, cells: LCLs, n: 100}
  ATG16L1:
    story: "The missense variant T300A (rs2241880) is one of some two dozen in tight LD. Switch on the protein-altering prior to see what it does to such a tie."
    cite: [de_lange, bulyk, genomes]
    build: GRCh38
    panel: {file: ibd_43.rds, form: r_genotypes}
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Crohn's disease, file: ATG16L1_CD_deLange_2017.sumstat, type: binary, n: 40266, cases: 12194}
    - {name: ATG16L1 in LCLs, file: ATG16L1.LCL_GGGT_meta.sumstat, type: quantitative, sd: 1, gene: ATG16L1, cells: LCLs}
    - {name: LCL chromatin accessibility, file: ATG16L1.ATAC_chr2_233247701_233248180.Kumasaka.sumstat, type: quantitative, sd: 1, cells: LCLs, n: 100}
  CTLA4:
    story: "The risk allele for rheumatoid arthritis lowers CTLA4 in CD4+ T cells. The study is partly Finnish, and the European panel fits it only roughly."
    cite: [finngen, onek1k, peaks, genomes]
    build: GRCh38
    chain: hg19ToHg38.over.chain.gz
    panel: {file: 1KGP_hg19_CTLA4_1MB.vcf.gz, samples: 1kg_phase3.panel, population: EUR}
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Rheumatoid arthritis, file: RA_sumstats.tsv, type: binary}
    - {name: CTLA4 in CD4+ T cells, file: CTLA_sumstats.tsv, type: quantitative, sd: 1, gene: CTLA4, cells: CD4+ T cells}
  IRF5:
    story: "Two strong lupus signals. Taken as exact, this 405-person panel would yield several more, each a confident single variant."
    cite: [bentham, peaks, genomes]
    build: GRCh38
    region: 7:128000000-129000000
    chain: hg19ToHg38.over.chain.gz
    panel: {file: ibd_92.rds, form: r_genotypes}
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Lupus, file: SLE_gwas_sub.rdata, type: binary, n: 14267, cases: 5201, form: r_table, build: GRCh37}
  STAT4:
    story: "A very strong lupus signal in an intron of STAT4, and a protective one beside it that only some methods separate."
    cite: [bentham, peaks, genomes]
    build: GRCh38
    region: 2:191500000-192500000
    chain: hg19ToHg38.over.chain.gz
    panel: {file: ibd_38.rds, form: r_genotypes}
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Lupus, file: SLE_gwas_sub.rdata, type: binary, n: 14267, cases: 5201, form: r_table, build: GRCh37}
  UBE2L3:
    story: "One lupus signal on a long haplotype. Dozens of variants travel together, so no sample of Europeans can narrow it much."
    cite: [bentham, peaks, genomes]
    build: GRCh38
    region: 22:21500000-22500000
    chain: hg19ToHg38.over.chain.gz
    panel: {file: ibd_180.rds, form: r_genotypes}
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Lupus, file: SLE_gwas_sub.rdata, type: binary, n: 14267, cases: 5201, form: r_table, build: GRCh37}
  PTPN2:
    story: "Celiac disease on the Immunochip: few variants, none imputed. The causal one may not be among them."
    cite: [trynka, peaks, genomes]
    build: GRCh38
    region: 18:12500000-13200000
    panel: {file: ibd_162.rds, form: r_genotypes}
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - name: Celiac disease
      file: GCST005523_chr18.parquet
      type: binary
      columns: {n: ''}
  SLAMF7:
    story: "The JLIM paper's example. Multiple sclerosis, known only by its p-values, shares a variant with SLAMF7's eQTL and not with that of its neighbour CD244."
    cite: [imsgc13, geuvadis, genomes]
    build: GRCh37
    panel: {file: locus.1.160697074.160933065.txt.gz, form: allele_letters}
    traits:
    - {name: Multiple sclerosis, file: MS.1.160697074.160933065.txt, type: binary, n: 38589, cases: 14498}
    - {name: SLAMF7 in LCLs, file: LCL.SLAMF7_ENSG00000026751.11.assoc.linear.gz, type: quantitative, gene: SLAMF7, cells: LCLs}
    - {name: CD244 in LCLs, file: LCL.CD244_ENSG00000122223.8.assoc.linear.gz, type: quantitative, gene: CD244, cells: LCLs}
  ELMO1:
    story: "One variant leads for three diseases, for ELMO1's expression and for open chromatin. There is no LD panel, so each trait is taken to have one cause under its peak."
    cite: [imsgc19, ishigaki, cordell, bulyk]
    build: GRCh38
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Multiple sclerosis, file: ELMO1_MS_Patsopoulos_2019.sumstat, type: binary}
    - {name: LCL chromatin accessibility, file: ELMO1.ATAC_chr7_37340793_37343675.Kumasaka.sumstat, type: quantitative, sd: 1, cells: LCLs, n: 100}
    - {name: ELMO1 in LCLs, file: ELMO1.LCL_GGGT_meta.sumstat, type: quantitative, sd: 1, gene: ELMO1, cells: LCLs}
    - {name: Rheumatoid arthritis, file: ELMO1_RA_Ishigaki_2021_EUR.sumstat, type: binary, n: 97173, cases: 22350}
    - {name: Primary biliary cholangitis, file: ELMO1_PBC_Cordell_2021.sumstat, type: binary}
  IL6R:
    story: "Rheumatoid arthritis peaks beside a strong eQTL, but overlap is not colocalization. Choose Crohn's disease as the trait: one of its three peaks is on the eQTL's haplotype. There is no LD panel here."
    cite: [ishigaki, de_lange, bulyk]
    build: GRCh38
    tracks:
    - {name: LCL H3K27ac peaks, file: LCL_ATAC_H3K27ac.bed}
    traits:
    - {name: Rheumatoid arthritis, file: IL6R_RA_Ishigaki_2021_EUR.sumstat, type: binary, n: 97173, cases: 22350}
    - {name: IL6R in LCLs, file: IL6R.LCL_GGGT_meta.sumstat, type: quantitative, sd: 1, gene: IL6R, cells: LCLs}
    - {name: LCL chromatin accessibility, file: IL6R.ATAC_chr1_154386598_154387307.Kumasaka.sumstat, type: quantitative, sd: 1, cells: LCLs, n: 100}
    - {name: Crohn's disease, file: IL6R_CD_deLange_2017.sumstat, type: binary, n: 40266, cases: 12194}

citations:
  de_lange: de Lange et al. 2017 (PMID 28067908)
  blueprint: 'BLUEPRINT: Chen et al. 2016 (PMID 27863251)'
  dice: 'DICE: Schmiedel et al. 2018 (PMID 30449622)'
  bulyk: LCL eQTLs (GEUVADIS, GTEx, GENCORD and TwinsUK), chromatin QTLs (data of Kumasaka et al. 2019) and peaks, as analysed by Jeong and Bulyk
  peaks: 'LCL peaks: Jeong and Bulyk, with the marks of Delaneau et al. 2019'
  genomes: 'LD: the 1000 Genomes Project (PMID 26432245)'
  finngen: The meta-analysis of FinnGen, MVP and UK Biobank
  onek1k: 'OneK1K: Yazar et al. 2022 (PMID 35389779), through the eQTL Catalogue'
  bentham: Bentham et al. 2015 (PMID 26502338)
  trynka: Trynka et al. 2011 (PMID 22057235)
  imsgc13: IMSGC 2013
  geuvadis: 'Geuvadis: Lappalainen et al. 2013, as distributed with JLIM (Chun et al. 2017)'
  imsgc19: IMSGC 2019 (PMID 31604244)
  cordell: Cordell et al. 2021 (PMID 34033851)
  ishigaki: Ishigaki et al. 2022 (PMID 36333501)

# Each file of peaks or links, in GRCh37, with its cell type.
regulation:
  credit: "ATAC peaks: Ulirsch et al. 2019. Links: DeepTACT (Li et al. 2019), and ABC at IBD variants only (Nasser et al. 2021). The repositories of the peaks and of ABC state no licence."
  chain: hg19ToHg38.over.chain.gz
  abc: nasser_IBD_abc.tsv
  peaks:
    CD4_peaks.narrowPeak.gz: T
    CD8_peaks.narrowPeak.gz: T
    B_peaks.narrowPeak.gz: B
    NK_peaks.narrowPeak.gz: NK
    Mono_peaks.narrowPeak.gz: Monocyte
    mDC_peaks.narrowPeak.gz: Dendritic
    pDC_peaks.narrowPeak.gz: Dendritic
  deeptact:
    deeptact_Mon_PE.csv: Monocyte
    deeptact_nCD4_PE.csv: T
    deeptact_tCD4_PE.csv: T
    deeptact_tCD8_PE.csv: T
    deeptact_tB_PE.csv: B

files:
  CD4_peaks.narrowPeak.gz:
    address: caleblareau/singlecell_bloodtraits/1da2a246b6f1ad13e8bfcbd424080f8ea5917c86/data/bulk/ATAC/narrowpeaks/CD4_peaks.narrowPeak.gz
    sha256: 40babb4fb2d6390ec9c91eb14c4680e3083d4c284a19d2c99908485d8bb337d5
    bytes: 2419529
    licence: none stated
  CD8_peaks.narrowPeak.gz:
    address: caleblareau/singlecell_bloodtraits/1da2a246b6f1ad13e8bfcbd424080f8ea5917c86/data/bulk/ATAC/narrowpeaks/CD8_peaks.narrowPeak.gz
    sha256: f3a40397ed645d98b8adfa67e4d50f6a923f9684133fde999ff087d78211fe29
    bytes: 2402380
    licence: none stated
  B_peaks.narrowPeak.gz:
    address: caleblareau/singlecell_bloodtraits/1da2a246b6f1ad13e8bfcbd424080f8ea5917c86/data/bulk/ATAC/narrowpeaks/B_peaks.narrowPeak.gz
    sha256: 7377677e3ff748624159064a415bf799d80f12f521b4b9d174399b274a460424
    bytes: 2873468
    licence: none stated
  NK_peaks.narrowPeak.gz:
    address: caleblareau/singlecell_bloodtraits/1da2a246b6f1ad13e8bfcbd424080f8ea5917c86/data/bulk/ATAC/narrowpeaks/NK_peaks.narrowPeak.gz
    sha256: 4694344eef188b70795e64d9599963235816b82fd83446f1b0a4b764e15e6cc5
    bytes: 2168416
    licence: none stated
  Mono_peaks.narrowPeak.gz:
    address: caleblareau/singlecell_bloodtraits/1da2a246b6f1ad13e8bfcbd424080f8ea5917c86/data/bulk/ATAC/narrowpeaks/Mono_peaks.narrowPeak.gz
    sha256: b279ee6344f4f0c17de6bafc7d79bf76c9610f9df72680c4ebb220821c4d593b
    bytes: 1647465
    licence: none stated
  mDC_peaks.narrowPeak.gz:
    address: caleblareau/singlecell_bloodtraits/1da2a246b6f1ad13e8bfcbd424080f8ea5917c86/data/bulk/ATAC/narrowpeaks/mDC_peaks.narrowPeak.gz
    sha256: a655b99c2e5d9377aaf3d5f611aee7a2aaa2e454ea89422df5a6e3e56bc51fe1
    bytes: 2418244
    licence: none stated
  pDC_peaks.narrowPeak.gz:
    address: caleblareau/singlecell_bloodtraits/1da2a246b6f1ad13e8bfcbd424080f8ea5917c86/data/bulk/ATAC/narrowpeaks/pDC_peaks.narrowPeak.gz
    sha256: 301632ae3d06cd241d27a717472ffe845abd05b6fedae64022ede052e3b085cf
    bytes: 1466280
    licence: none stated
  deeptact_Mon_PE.csv:
    address: liwenran/DeepTACT/1564755ae551ae438285305f6d773e5cfa3df45b/Mon/P-E/predictions.csv
    sha256: 99ae16e1054c206f8eb16ebf228e6007716d4e939d230c10017e0cae1ae077b4
    bytes: 687958
    licence: MIT, by its README
  deeptact_nCD4_PE.csv:
    address: liwenran/DeepTACT/1564755ae551ae438285305f6d773e5cfa3df45b/nCD4/P-E/predictions.csv
    sha256: d3342ff55bf6aa7a57ff47079c77139826459a7eee6e762ad27bbfc73a640b33
    bytes: 746024
    licence: MIT, by its README
  deeptact_tCD4_PE.csv:
    address: liwenran/DeepTACT/1564755ae551ae438285305f6d773e5cfa3df45b/tCD4/P-E/predictions.csv
    sha256: a1788dc42fee0da781ab301100cc6245f051702c556502e7b2dd439213b2e198
    bytes: 673452
    licence: MIT, by its README
  deeptact_tCD8_PE.csv:
    address: liwenran/DeepTACT/1564755ae551ae438285305f6d773e5cfa3df45b/tCD8/P-E/predictions.csv
    sha256: f4984e511af2c66ba2b31637a7035776923db3f91f06a4b229cbe8480e4a1653
    bytes: 691071
    licence: MIT, by its README
  deeptact_tB_PE.csv:
    address: liwenran/DeepTACT/1564755ae551ae438285305f6d773e5cfa3df45b/tB/P-E/predictions.csv
    sha256: 7368108e10b957add85047bcb9fc9b5e5b9fa1df94a8d20fa3fd31386d357068
    bytes: 715372
    licence: MIT, by its README
  nasser_IBD_abc.tsv:
    address: EngreitzLab/ABC-GWAS-Paper/e4ad71d2146a92b8a1adce0492febab3aec9a2f6/ABC-Max/out/ABC/IBD/data/all.flat.tsv
    sha256: fcd63413d9fcedc6c48353004a7efb42c8d2eb192fe8415a02ee4c81c90da29b
    bytes: 1411411
    licence: none stated
  TNFSF15_CD_deLange_2017.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig6/TNFSF15/TNFSF15_CD_deLange_2017.sumstat
    sha256: bcfc5c1f6fa013efaff080f7a466535b8d72ebabf79cd2f5ac7d27b98ebca59a
    bytes: 411186
    licence: MIT
  TNFSF15.BLUEPRINT_monocyte.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig6/TNFSF15/TNFSF15.BLUEPRINT_monocyte.sumstat
    sha256: 1c437862f2b9b4d9209cdf9f4d1d72a18efede37b622f5d112fdcf69aaf7d0d1
    bytes: 331791
    licence: MIT
  TNFSF15.DICE_monocyte.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig6/TNFSF15/TNFSF15.DICE_monocyte.sumstat
    sha256: 82871326f8ae91b0b75a569a20d88974a0543dee2fdd88c2fe0e7eb681ad88b5
    bytes: 342140
    licence: MIT
  TNFSF15.LCL_GGGT_meta.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig6/TNFSF15/TNFSF15.LCL_GGGT_meta.sumstat
    sha256: 1a48e9ee4e1fe3ec8ffae15e13e73bb77c0a704f58e494fb358ccb336b687a17
    bytes: 1322124
    licence: MIT
  TNFSF15.ATAC_chr9_114805662_114807160.Kumasaka.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig6/TNFSF15/TNFSF15.ATAC_chr9_114805662_114807160.Kumasaka.sumstat
    sha256: 286907c7a430e71cadd7b7e53c6aae4ca6396098282da326c60b6dee7737e7b0
    bytes: 114667
    licence: MIT
  TNFSF15_UC_deLange_2017.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig6/TNFSF15/TNFSF15_UC_deLange_2017.sumstat
    sha256: d106659842f76f18098a9e8e0aa1a1d4fbb563b7ac5f375ed5464b8471c5fd17
    bytes: 410005
    licence: MIT
  TNFSF15_IBD_deLange_2017.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig6/TNFSF15/TNFSF15_IBD_deLange_2017.sumstat
    sha256: 7a20fa3f063f8df6d8f31a00fc814035e66da23ff1bccb6f8791f77a39b9438c
    bytes: 416616
    licence: MIT
  ibd_104.rds:
    address: william-denault/susie_small_sample/068fc172214c16c8c8a59561afcd2447442ee6d4/data/1kg/rds/ibd_104.rds
    sha256: c9662a52c4daa2f209c395e7f8f01c049c7815d9298d850653f9167423733ff6
    bytes: 187487
    licence: MIT
  LCL_ATAC_H3K27ac.bed:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig2/Delaneau_H3K27ac.ATAC.bed
    sha256: 94f9038ff146ce729b5c54a35d4a6176505a3261db9517e3d9a032277342d0c8
    bytes: 4159593
    licence: MIT
  CARD9_CD_deLange_2017.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig6/CARD9/CARD9_CD_deLange_2017.sumstat
    sha256: 4f46553e367a3267af08df2fa91ee7e5f7cdba86ced234a11bc4ed470a4f5e3f
    bytes: 372964
    licence: MIT
  CARD9.LCL_GGGT_meta.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig6/CARD9/CARD9.LCL_GGGT_meta.sumstat
    sha256: dcfd3861931003519229f61816f5396a6f3ce8c89801e847a5e354de9570e670
    bytes: 1224695
    licence: MIT
  CARD9.ATAC_chr9_136372421_136374081.Kumasaka.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig6/CARD9/CARD9.ATAC_chr9_136372421_136374081.Kumasaka.sumstat
    sha256: b838146413537c6756985f5771ec1edc4c785750e7417735b2d4425eff6becfb
    bytes: 122943
    licence: MIT
  ibd_106.rds:
    address: william-denault/susie_small_sample/068fc172214c16c8c8a59561afcd2447442ee6d4/data/1kg/rds/ibd_106.rds
    sha256: 3b34a206df28f7aea768a9da32ad727e909ceb5a1e5f6652a2a20a389bde149a
    bytes: 290476
    licence: MIT
  ATG16L1_CD_deLange_2017.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig6/ATG16L1/ATG16L1_CD_deLange_2017.sumstat
    sha256: cfbff5e3ed0e0f9cdd9ae5480648a50a229567aabc61184a6d892b465cfae368
    bytes: 392075
    licence: MIT
  ATG16L1.LCL_GGGT_meta.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig6/ATG16L1/ATG16L1.LCL_GGGT_meta.sumstat
    sha256: 596cb133e3ebd36458099f3acf53756c623fe0651eb7d9f669be974f08029d78
    bytes: 1378155
    licence: MIT
  ATG16L1.ATAC_chr2_233247701_233248180.Kumasaka.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig6/ATG16L1/ATG16L1.ATAC_chr2_233247701_233248180.Kumasaka.sumstat
    sha256: 06aabaa8fcc4ce22997bbdf0786f4fecdd115bcca9caf2f91b9f306a432afb58
    bytes: 135635
    licence: MIT
  ibd_43.rds:
    address: william-denault/susie_small_sample/068fc172214c16c8c8a59561afcd2447442ee6d4/data/1kg/rds/ibd_43.rds
    sha256: ecd5582b78df634fea0f097a5e1620ddeae09cfa990903b878100d3adcb9b79d
    bytes: 263777
    licence: MIT
  RA_sumstats.tsv:
    address: kauralasoo/MTAT.03.239_Bioinformatics/6011f0c928f6f1504acf5791549dad376c3a1769/colocalisation/CTLA4_coloc/RA_sumstats.tsv
    sha256: af94fdcc30c2bb8d7177d10f8b5a04115bec14261a07d65a67a5d7eeef60074e
    bytes: 2298155
    licence: Apache-2.0
  CTLA_sumstats.tsv:
    address: kauralasoo/MTAT.03.239_Bioinformatics/6011f0c928f6f1504acf5791549dad376c3a1769/colocalisation/CTLA4_coloc/CTLA_sumstats.tsv
    sha256: 5a64a8376228d05b07ae4c81423332ca46ea00e05552c73f4253319722b1ded8
    bytes: 870562
    licence: Apache-2.0
  hg19ToHg38.over.chain.gz:
    address: Cloufield/gwaslab/235dc082271e7bd963ddd16adf0482c7d1108bca/src/gwaslab/data/chains/hg19ToHg38.over.chain.gz
    sha256: 5c0598e500ceb5a78c73086929e8ef993aec309bcafb595139b53d440b125a1d
    bytes: 227698
    licence: GPL-3.0
  1KGP_hg19_CTLA4_1MB.vcf.gz:
    address: westonelison/CSE_284_Finemapping/beaeef493713ed970dbcc032c4acb3df3827964d/simulations/1KGP_Regions/1KGP_hg19_CTLA4_1MB.vcf.gz
    sha256: 0775ef93307ba4294687f7c08f679604e6dde19f8252380940de4727acbeb0f0
    bytes: 1737589
    licence: MIT
  1kg_phase3.panel:
    address: naim-panjwani/LocusFocus/971052202a861b06da46c9061b629164bb0ff31e/data/integrated_call_samples_v3.20130502.ALL.panel
    sha256: b4023dc6ee2d62ee89c8d4d347db4d348e65518d66d346574cdae7a4bbd76858
    bytes: 55156
    licence: MIT
  SLE_gwas_sub.rdata:
    address: myles-lewis/locuszoomr/ae12efd41672bfa1268cec4fcec59d18d7cfe72f/data/SLE_gwas_sub.rdata
    sha256: 5953e1dc1c23052d43ba309dea7cab19869700b0152607eb3ac82901c4b8d956
    bytes: 87306
    licence: GPL-3.0-or-later
  ibd_92.rds:
    address: william-denault/susie_small_sample/068fc172214c16c8c8a59561afcd2447442ee6d4/data/1kg/rds/ibd_92.rds
    sha256: 79180049557f707e199cf399c74dda670178fb236060d605bef8331710f33403
    bytes: 196282
    licence: MIT
  ibd_38.rds:
    address: william-denault/susie_small_sample/068fc172214c16c8c8a59561afcd2447442ee6d4/data/1kg/rds/ibd_38.rds
    sha256: f3c48ddde76830b159ce22675d2a5954ce98e3b65376da23bc5b4eb9aadbdb2e
    bytes: 120974
    licence: MIT
  ibd_180.rds:
    address: william-denault/susie_small_sample/068fc172214c16c8c8a59561afcd2447442ee6d4/data/1kg/rds/ibd_180.rds
    sha256: c3c74f65bb238d91a62d95fc924fba65bd410b7ffee31566da6b7cde338ff571
    bytes: 113754
    licence: MIT
  GCST005523_chr18.parquet:
    address: opentargets/gentropy/576d8bd3a73b8d2e5d283f00c3fda828b81c8106/tests/gentropy/data_samples/sumstats_sample/GCST005523_chr18.parquet
    sha256: 3818cb5cf2e7bf7bc21383ebd61eecaf9986abe3b989ebb1e41807850c1ed73b
    bytes: 65442
    licence: Apache-2.0
  ibd_162.rds:
    address: william-denault/susie_small_sample/068fc172214c16c8c8a59561afcd2447442ee6d4/data/1kg/rds/ibd_162.rds
    sha256: 8e944d9429f16db69ed76bd92602eeb4cc9d9cbf08713ebcd1a37803430f914c
    bytes: 188590
    licence: MIT
  MS.1.160697074.160933065.txt:
    address: cotsapaslab/jlim/c5ccc95c83e894156e062527b95c8c43d6992658/examples/MS/MS.1.160697074.160933065.txt
    sha256: 38a497ad3731e37fb613b5240494b4c3341e95ba00aa91bb03d4353e3797dae9
    bytes: 21035
    licence: not stated; its package is GPL
  LCL.SLAMF7_ENSG00000026751.11.assoc.linear.gz:
    address: cotsapaslab/jlim/c5ccc95c83e894156e062527b95c8c43d6992658/examples/LCL/locus.1.160697074.160933065/LCL.SLAMF7_ENSG00000026751.11.assoc.linear.gz
    sha256: 83952611cb424c63bcddfcb274490cde3a7251c6c7ae9d44dc56b4acfc97a4b1
    bytes: 246366
    licence: not stated; its package is GPL
  LCL.CD244_ENSG00000122223.8.assoc.linear.gz:
    address: cotsapaslab/jlim/c5ccc95c83e894156e062527b95c8c43d6992658/examples/LCL/locus.1.160697074.160933065/LCL.CD244_ENSG00000122223.8.assoc.linear.gz
    sha256: 459dc109571d7e2c93de9f459901c06d952049524f82a958dbd8f20431c5f988
    bytes: 249323
    licence: not stated; its package is GPL
  locus.1.160697074.160933065.txt.gz:
    address: cotsapaslab/jlim/c5ccc95c83e894156e062527b95c8c43d6992658/examples/ld0/locus.1.160697074.160933065.txt.gz
    sha256: 802a248240c86403c0435480e8931e4cdc01394f2082374307ab8e677baa3d09
    bytes: 269171
    licence: not stated; its package is GPL
  ELMO1_MS_Patsopoulos_2019.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig2/ELMO1/ELMO1_MS_Patsopoulos_2019.sumstat
    sha256: c526efdf0063681a5eb1910f324ea8233bcca630b5020029e7dd7f8777437173
    bytes: 75136
    licence: MIT
  ELMO1.ATAC_chr7_37340793_37343675.Kumasaka.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig2/ELMO1/ELMO1.ATAC_chr7_37340793_37343675.Kumasaka.sumstat
    sha256: 8303ad5e6629048aa5c32e0a3432008a86f6dacca4edf40efdd63c555643245e
    bytes: 128155
    licence: MIT
  ELMO1.LCL_GGGT_meta.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig2/ELMO1/ELMO1.LCL_GGGT_meta.sumstat
    sha256: 797a43dfe6ae6afbc7219466592c59d0902ade3cdc9efc160b47c53bad0e55dc
    bytes: 1398308
    licence: MIT
  ELMO1_RA_Ishigaki_2021_EUR.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig2/ELMO1/ELMO1_RA_Ishigaki_2021_EUR.sumstat
    sha256: 9a5447a28caedd0074883b50b8e3c40720da269507586d37d6acd24c3665e508
    bytes: 113677
    licence: MIT
  ELMO1_PBC_Cordell_2021.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/Fig2/ELMO1/ELMO1_PBC_Cordell_2021.sumstat
    sha256: 793347819fdf49c6b2acdede15361cf5dc307b06e14b8b3753b5cba697c3198a
    bytes: 49577
    licence: MIT
  IL6R_RA_Ishigaki_2021_EUR.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig5/IL6R/IL6R_RA_Ishigaki_2021_EUR.sumstat
    sha256: 1b540729cdefd6747f12769454ae5fa633fdc65b937d7b14662a924a536aed29
    bytes: 325854
    licence: MIT
  IL6R.LCL_GGGT_meta.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig5/IL6R/IL6R.LCL_GGGT_meta.sumstat
    sha256: fb3e985295351aad6a7ab159cb330f81fc4e081013fc629886f3eff1db4a2b7d
    bytes: 840468
    licence: MIT
  IL6R.ATAC_chr1_154386598_154387307.Kumasaka.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig5/IL6R/IL6R.ATAC_chr1_154386598_154387307.Kumasaka.sumstat
    sha256: 6cb961f4cd30456e51826bc908e0a560bd0ddbb82f2d6125f7a14c4a952ffdad
    bytes: 117854
    licence: MIT
  IL6R_CD_deLange_2017.sumstat:
    address: BulykLab/IMD-colocalization-manuscript-figures/aa94c3b91915fef21fdfecc75db34acc65fe097c/data/SuppFig5/IL6R/IL6R_CD_deLange_2017.sumstat
    sha256: 02e8623a96ef513fca5102034996075a149b33b762de2ca0ed84f7da0ce9fef0
    bytes: 237286
    licence: MIT
