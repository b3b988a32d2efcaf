BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE attempts (
	id INTEGER NOT NULL,
	digest TEXT NOT NULL,
	student TEXT NOT NULL,
	question TEXT NOT NULL,
	origin TEXT NOT NULL,
	paper TEXT,
	item INTEGER,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_attempts PRIMARY KEY (id),
	CONSTRAINT uq_attempts_digest UNIQUE (digest),
	CONSTRAINT fk_attempts_paper FOREIGN KEY(paper) REFERENCES papers (id)
);
INSERT INTO "attempts" VALUES(1,'f486859de847b16ce19635a8ebe2b85d','','kept/steps','practice',NULL,NULL,'2027-01-02 16:59:03.413901');
INSERT INTO "attempts" VALUES(2,'7d9ca252f6ac053a560a147b8b8bd4ac','','kept/slope','practice',NULL,NULL,'2027-01-02 16:59:03.621569');
INSERT INTO "attempts" VALUES(3,'5e6d606d3a013567412fffd1a68bb9a0','','kept/labels','practice',NULL,NULL,'2027-01-02 16:59:03.697661');
INSERT INTO "attempts" VALUES(4,'4f2c747fb1443528bc1926f637ca4829','','kept/steps','file',NULL,NULL,'2027-01-02 16:59:03.761608');
INSERT INTO "attempts" VALUES(5,'c09f8751a90e2db3741d7c185b10febf','','kept/steps','file',NULL,NULL,'2027-01-02 16:59:03.761608');
INSERT INTO "attempts" VALUES(6,'57bf81f3dd01787cb15570c9ff02013b','','kept/slope','file',NULL,NULL,'2027-01-02 16:59:03.761608');
INSERT INTO "attempts" VALUES(7,'aae6f4c99ce5241903c1cc7b640adaf5','','metrics/precision','file',NULL,NULL,'2027-01-02 16:59:03.761608');
INSERT INTO "attempts" VALUES(8,'d65d83f94983dc6a345cb0e5f628ef01','','kept/slope','worksheet','ZTZ36P2X',1,'2027-01-02 16:59:04.011573');
INSERT INTO "attempts" VALUES(9,'f26fc97a582676bc8c36f70a6dc22029','','kept/labels','worksheet','ZTZ36P2X',2,'2027-01-02 16:59:04.011573');
INSERT INTO "attempts" VALUES(10,'78bb91b721066b6464bb12aab87f3468','','kept/steps','worksheet','ZTZ36P2X',3,'2027-01-02 16:59:04.011573');
INSERT INTO "attempts" VALUES(11,'76444457293a7df1c6706cc0479e7e2e','','kept/slope','mock','N47T489F',1,'2027-01-02 16:59:04.274208');
INSERT INTO "attempts" VALUES(12,'c7ab82d00f4776aa620b59a815193ede','0731','kept/steps','exam','RM7E3CZV',1,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(13,'b1925e6c4912150f64f68938b59fc94f','0731','kept/slope','exam','RM7E3CZV',2,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(14,'7004f9ad36e1fb2043cc50d742f75e29','0731','kept/labels','exam','RM7E3CZV',3,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(15,'9a3892408550ee52ff92324dc7c7baa5','0731','kept/mean','exam','RM7E3CZV',4,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(16,'28e9d17da8bad1a78d25428d4703eefb','0042','kept/steps','exam','RBGJWECY',1,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(17,'6f3b1ac8ef69b2f1345122ec4029ed11','0042','kept/slope','exam','RBGJWECY',2,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(18,'c9566452552c033d326e15f8ccf65268','0042','kept/labels','exam','RBGJWECY',3,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(19,'eeeb6af8c0b994d848f964ca00832643','0042','kept/mean','exam','RBGJWECY',4,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(20,'a054dd2c0eb6d3979bc5ac013b394aa1','s3','kept/steps','exam','T5UKJHDU',1,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(21,'764f734b37cc48ea2c48ccc265b187e8','s3','kept/slope','exam','T5UKJHDU',2,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(22,'d2b13fb76fb8db8d2620d38aac472d0c','s3','kept/labels','exam','T5UKJHDU',3,'2027-01-02 16:59:04.884162');
INSERT INTO "attempts" VALUES(23,'e4b47e7d70919c724cee22915acfe3fd','s3','kept/mean','exam','T5UKJHDU',4,'2027-01-02 16:59:04.884162');
CREATE TABLE clocks (
	paper TEXT NOT NULL,
	started_at DATETIME NOT NULL,
	handed_in_at DATETIME,
	CONSTRAINT pk_clocks PRIMARY KEY (paper),
	CONSTRAINT fk_clocks_paper FOREIGN KEY(paper) REFERENCES sittings (paper)
);
CREATE TABLE corrections (
	paper TEXT NOT NULL,
	item INTEGER NOT NULL,
	regrade INTEGER NOT NULL,
	variant TEXT NOT NULL,
	flag TEXT NOT NULL,
	CONSTRAINT pk_corrections PRIMARY KEY (paper, item, regrade),
	CONSTRAINT fk_corrections_paper FOREIGN KEY(paper) REFERENCES sittings (paper),
	CONSTRAINT fk_corrections_variant FOREIGN KEY(variant) REFERENCES variants (id)
);
INSERT INTO "corrections" VALUES('RBGJWECY',4,1,'cbbb3f9827ac467bd662e451','');
INSERT INTO "corrections" VALUES('RM7E3CZV',4,1,'c5f5f13841788b9bd6499ad7','');
INSERT INTO "corrections" VALUES('T5UKJHDU',4,1,'83c511c508ddfe7fd66cd745','');
INSERT INTO "corrections" VALUES('BDMNCK9N',4,1,'4efa026517bcc8cae33eec75','');
CREATE TABLE credentials (
	digest TEXT NOT NULL,
	kind TEXT NOT NULL,
	student TEXT NOT NULL,
	label TEXT NOT NULL,
	expires_at DATETIME NOT NULL,
	CONSTRAINT pk_credentials PRIMARY KEY (digest)
);
CREATE TABLE doors (
	exam TEXT NOT NULL,
	is_open BOOLEAN NOT NULL,
	CONSTRAINT pk_doors PRIMARY KEY (exam),
	CONSTRAINT fk_doors_exam FOREIGN KEY(exam) REFERENCES exams (name)
);
CREATE TABLE drafts (
	id INTEGER NOT NULL,
	paper TEXT NOT NULL,
	item INTEGER NOT NULL,
	part TEXT NOT NULL,
	typed TEXT NOT NULL,
	stamp BIGINT NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_drafts PRIMARY KEY (id),
	CONSTRAINT fk_drafts_paper FOREIGN KEY(paper) REFERENCES clocks (paper)
);
CREATE TABLE exams (
	name TEXT NOT NULL,
	title TEXT NOT NULL,
	language TEXT NOT NULL,
	opens DATETIME,
	closes DATETIME,
	minutes INTEGER,
	pools JSON NOT NULL,
	sources JSON NOT NULL,
	released_at DATETIME,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_exams PRIMARY KEY (name)
);
INSERT INTO "exams" VALUES('mid','期中考试','en',NULL,NULL,60,'[{"names": ["kept/steps"], "count": 1, "points": "4", "questions": ["kept/steps"]}, {"names": ["kept/slope"], "count": 1, "points": "2", "questions": ["kept/slope"]}, {"names": ["kept/labels"], "count": 1, "points": "1", "questions": ["kept/labels"]}, {"names": ["kept/mean"], "count": 1, "points": "3", "questions": ["kept/mean"]}]','{"kept/steps": "c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95", "kept/slope": "3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0", "kept/labels": "afdf459c4f250741b1087e30fb2765664b612331bb290213198f5d51224d4461", "kept/mean": "ab66fc5c2c3042f341df53a230c5cecf1a01eb8ca41424595476b651032574c7"}',NULL,'2027-01-02 16:59:04.644865');
CREATE TABLE marks (
	id INTEGER NOT NULL,
	attempt INTEGER NOT NULL,
	student TEXT NOT NULL,
	variant TEXT NOT NULL,
	supersedes INTEGER,
	cause TEXT NOT NULL,
	reason TEXT NOT NULL,
	score TEXT NOT NULL,
	max_score TEXT NOT NULL,
	parts JSON NOT NULL,
	hints INTEGER NOT NULL,
	seconds FLOAT,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_marks PRIMARY KEY (id),
	CONSTRAINT fk_marks_attempt FOREIGN KEY(attempt) REFERENCES attempts (id),
	CONSTRAINT fk_marks_variant FOREIGN KEY(variant) REFERENCES variants (id),
	CONSTRAINT uq_marks_supersedes UNIQUE (supersedes),
	CONSTRAINT fk_marks_supersedes FOREIGN KEY(supersedes) REFERENCES marks (id)
);
INSERT INTO "marks" VALUES(1,1,'','df6112af50c0b6d1948ba14f',NULL,'answer','','0','3','[{"name": "w1", "typed": "1", "verdict": "incorrect", "max_score": "1", "read_as": "1", "score": "0"}, {"name": "g1", "verdict": "blank", "max_score": "2", "typed": "", "score": "0"}]',1,0.0450355059992944,'2027-01-02 16:59:03.413901');
INSERT INTO "marks" VALUES(2,1,'','df6112af50c0b6d1948ba14f',1,'answer','','0','3','[{"name": "w1", "typed": "1", "verdict": "incorrect", "max_score": "1", "read_as": "1", "score": "0"}, {"name": "g1", "typed": "2", "verdict": "incorrect", "max_score": "2", "read_as": "2", "note": ["wrong-sign"], "score": "0"}]',1,6.83428929996807710267e-02,'2027-01-02 16:59:03.437211');
INSERT INTO "marks" VALUES(3,2,'','607c6c5b71b0764962ac8d7a',NULL,'answer','','1','1','[{"name": "d", "typed": "4x+1", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "4*x + 1"}]',0,1.84818899924721335992e-03,'2027-01-02 16:59:03.621569');
INSERT INTO "marks" VALUES(4,3,'','8245658084602011d6a2d844',NULL,'answer','','0','1','[{"name": "pick", "typed": "A", "verdict": "incorrect", "max_score": "1", "read_as": "A", "mistake": "kmeans", "score": "0"}]',0,1.3147409999874071218e-03,'2027-01-02 16:59:03.697661');
INSERT INTO "marks" VALUES(5,4,'','12390cf252f1d2fc6ec6a2d3',NULL,'answer','','3','3','[{"name": "w1", "typed": "3.2", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "3.2"}, {"name": "g1", "typed": "8.8", "verdict": "correct", "score": "2", "max_score": "2", "read_as": "8.8"}]',0,NULL,'2027-01-02 16:59:03.761608');
INSERT INTO "marks" VALUES(6,5,'','ce9b96c277be520d1ae6fd38',NULL,'answer','','2','3','[{"name": "w1", "typed": "-5.6", "verdict": "incorrect", "max_score": "1", "read_as": "-5.6", "mistake": "plain-descent", "score": "0"}, {"name": "g1", "typed": "-26.4", "verdict": "follow-through", "score": "2", "max_score": "2", "read_as": "-26.4"}]',0,NULL,'2027-01-02 16:59:03.761608');
INSERT INTO "marks" VALUES(7,6,'','e014c8a36e299768a782fd39',NULL,'answer','','1','1','[{"name": "d", "typed": "1 + 6x", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "1 + 6*x"}]',0,NULL,'2027-01-02 16:59:03.761608');
INSERT INTO "marks" VALUES(8,7,'','27375fbf25561d419b5b68fc',NULL,'answer','','1','1','[{"name": "p", "typed": "75%", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "75%"}]',0,NULL,'2027-01-02 16:59:03.761608');
INSERT INTO "marks" VALUES(9,8,'','7a89c3ec3ea14e638671a9bb',NULL,'answer','','1','1','[{"name": "d", "typed": "14*x + 1", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "14*x + 1"}]',0,NULL,'2027-01-02 16:59:04.011573');
INSERT INTO "marks" VALUES(10,9,'','dc4b00299d89bc59996e8384',NULL,'answer','','1','1','[{"name": "pick", "typed": "C", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "C"}]',0,NULL,'2027-01-02 16:59:04.011573');
INSERT INTO "marks" VALUES(11,10,'','ee89fc6ed30077125192c967',NULL,'answer','','3','3','[{"name": "w1", "typed": "-0.7", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "-0.7"}, {"name": "g1", "typed": "-13.6", "verdict": "correct", "score": "2", "max_score": "2", "read_as": "-13.6"}]',0,NULL,'2027-01-02 16:59:04.011573');
INSERT INTO "marks" VALUES(12,11,'','2815c904001ac06e09407947',NULL,'answer','','0','1','[{"name": "d", "typed": "6x+1", "verdict": "incorrect", "max_score": "1", "read_as": "6*x + 1", "score": "0"}]',0,NULL,'2027-01-02 16:59:04.274208');
INSERT INTO "marks" VALUES(13,12,'0731','a50032d4f4b68d5867e69834',NULL,'answer','','3','3','[{"name": "w1", "typed": "2.3", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "2.3"}, {"name": "g1", "typed": "-3.4", "verdict": "correct", "score": "2", "max_score": "2", "read_as": "-3.4"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(14,13,'0731','7b9338a32f931fa0e180ceb8',NULL,'answer','','1','1','[{"name": "d", "typed": "6*x + 1", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "6*x + 1"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(15,14,'0731','fe1046433c67a70ca2b19f37',NULL,'answer','','1','1','[{"name": "pick", "typed": "C", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "C"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(16,15,'0731','c7f003d84d0c9b8fbfea862e',NULL,'answer','','0','1','[{"name": "m", "typed": "62.6", "verdict": "incorrect", "max_score": "1", "read_as": "62.6", "score": "0"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(17,16,'0042','6f800fb9e7d15e7b69e46c54',NULL,'answer','','1','3','[{"name": "w1", "typed": "5.2", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "5.2"}, {"name": "g1", "typed": "999", "verdict": "incorrect", "max_score": "2", "read_as": "999", "score": "0"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(18,17,'0042','08a62e98f09e66a5f1fed986',NULL,'answer','','0','1','[{"name": "d", "typed": "x^2", "verdict": "incorrect", "max_score": "1", "read_as": "x^2", "score": "0"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(19,18,'0042','26a38b2d747971ab0691befd',NULL,'answer','','1','1','[{"name": "pick", "typed": "C", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "C"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(20,19,'0042','f0396188d37732c0c2376f2f',NULL,'answer','','1','1','[{"name": "m", "typed": "43.5", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "43.5"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(21,20,'s3','47512bf6058a57f9a8736411',NULL,'answer','','1','3','[{"name": "w1", "typed": "7.2", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "7.2"}, {"name": "g1", "verdict": "blank", "max_score": "2", "typed": "", "score": "0"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(22,21,'s3','a257e24386abeb8097cb4f72',NULL,'answer','','1','1','[{"name": "d", "typed": "6*x + 1", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "6*x + 1"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(23,22,'s3','6f56250cc115c683300b2d46',NULL,'answer','','0','1','[{"name": "pick", "verdict": "blank", "max_score": "1", "typed": "", "score": "0"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(24,23,'s3','78e7c06f206534fbff4e8557',NULL,'answer','','1','1','[{"name": "m", "typed": "46.5", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "46.5"}]',0,NULL,'2027-01-02 16:59:04.884162');
INSERT INTO "marks" VALUES(25,16,'0042','6f800fb9e7d15e7b69e46c54',17,'override','方法正确','2','3','[{"name": "w1", "typed": "5.2", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "5.2"}, {"name": "g1", "typed": "999", "verdict": "incorrect", "score": "1", "max_score": "2", "read_as": "999", "share": "1/2", "override": "\u65b9\u6cd5\u6b63\u786e"}]',0,NULL,'2027-01-02 16:59:05.067522');
INSERT INTO "marks" VALUES(26,19,'0042','cbbb3f9827ac467bd662e451',20,'regrade','Too strict','1','1','[{"name": "m", "typed": "43.5", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "43.5"}]',0,NULL,'2027-01-02 16:59:05.141605');
INSERT INTO "marks" VALUES(27,15,'0731','c5f5f13841788b9bd6499ad7',16,'regrade','Too strict','1','1','[{"name": "m", "typed": "62.6", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "62.6"}]',0,NULL,'2027-01-02 16:59:05.141605');
INSERT INTO "marks" VALUES(28,23,'s3','83c511c508ddfe7fd66cd745',24,'regrade','Too strict','1','1','[{"name": "m", "typed": "46.5", "verdict": "correct", "score": "1", "max_score": "1", "read_as": "46.5"}]',0,NULL,'2027-01-02 16:59:05.141605');
CREATE TABLE mock_answers (
	id INTEGER NOT NULL,
	paper TEXT NOT NULL,
	item INTEGER NOT NULL,
	part TEXT NOT NULL,
	typed TEXT NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_mock_answers PRIMARY KEY (id),
	CONSTRAINT fk_mock_answers_paper FOREIGN KEY(paper) REFERENCES mocks (paper)
);
INSERT INTO "mock_answers" VALUES(1,'N47T489F',1,'d','6x+1','2027-01-02 16:59:04.247885');
CREATE TABLE mocks (
	paper TEXT NOT NULL,
	deadline DATETIME NOT NULL,
	finished_at DATETIME,
	CONSTRAINT pk_mocks PRIMARY KEY (paper),
	CONSTRAINT fk_mocks_paper FOREIGN KEY(paper) REFERENCES papers (id)
);
INSERT INTO "mocks" VALUES('N47T489F','2027-01-02 17:02:04.212648','2027-01-02 16:59:04.274208');
CREATE TABLE offers (
	student TEXT NOT NULL,
	recent JSON NOT NULL,
	CONSTRAINT pk_offers PRIMARY KEY (student)
);
INSERT INTO "offers" VALUES('','[["kept/labels", 2]]');
CREATE TABLE paper_items (
	paper TEXT NOT NULL,
	item INTEGER NOT NULL,
	variant TEXT NOT NULL,
	points TEXT NOT NULL,
	CONSTRAINT pk_paper_items PRIMARY KEY (paper, item),
	CONSTRAINT fk_paper_items_paper FOREIGN KEY(paper) REFERENCES papers (id),
	CONSTRAINT fk_paper_items_variant FOREIGN KEY(variant) REFERENCES variants (id)
);
INSERT INTO "paper_items" VALUES('ZTZ36P2X',1,'7a89c3ec3ea14e638671a9bb','1');
INSERT INTO "paper_items" VALUES('ZTZ36P2X',2,'dc4b00299d89bc59996e8384','1');
INSERT INTO "paper_items" VALUES('ZTZ36P2X',3,'ee89fc6ed30077125192c967','3');
INSERT INTO "paper_items" VALUES('N47T489F',1,'2815c904001ac06e09407947','10');
INSERT INTO "paper_items" VALUES('RBGJWECY',1,'6f800fb9e7d15e7b69e46c54','4');
INSERT INTO "paper_items" VALUES('RBGJWECY',2,'08a62e98f09e66a5f1fed986','2');
INSERT INTO "paper_items" VALUES('RBGJWECY',3,'26a38b2d747971ab0691befd','1');
INSERT INTO "paper_items" VALUES('RBGJWECY',4,'f0396188d37732c0c2376f2f','3');
INSERT INTO "paper_items" VALUES('RM7E3CZV',1,'a50032d4f4b68d5867e69834','4');
INSERT INTO "paper_items" VALUES('RM7E3CZV',2,'7b9338a32f931fa0e180ceb8','2');
INSERT INTO "paper_items" VALUES('RM7E3CZV',3,'fe1046433c67a70ca2b19f37','1');
INSERT INTO "paper_items" VALUES('RM7E3CZV',4,'c7f003d84d0c9b8fbfea862e','3');
INSERT INTO "paper_items" VALUES('T5UKJHDU',1,'47512bf6058a57f9a8736411','4');
INSERT INTO "paper_items" VALUES('T5UKJHDU',2,'a257e24386abeb8097cb4f72','2');
INSERT INTO "paper_items" VALUES('T5UKJHDU',3,'6f56250cc115c683300b2d46','1');
INSERT INTO "paper_items" VALUES('T5UKJHDU',4,'78e7c06f206534fbff4e8557','3');
INSERT INTO "paper_items" VALUES('BDMNCK9N',1,'48ec47df34e5a4a452ec5960','4');
INSERT INTO "paper_items" VALUES('BDMNCK9N',2,'39da1b2370a74c6f4bc08474','2');
INSERT INTO "paper_items" VALUES('BDMNCK9N',3,'18056eed1cc1516916b4db0a','1');
INSERT INTO "paper_items" VALUES('BDMNCK9N',4,'a7e8a6beb69f5427b25d7f8f','3');
CREATE TABLE papers (
	id TEXT NOT NULL,
	kind TEXT NOT NULL,
	student TEXT NOT NULL,
	language TEXT NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_papers PRIMARY KEY (id)
);
INSERT INTO "papers" VALUES('ZTZ36P2X','worksheet','','en','2027-01-02 16:59:03.878315');
INSERT INTO "papers" VALUES('N47T489F','mock','','en','2027-01-02 16:59:04.212648');
INSERT INTO "papers" VALUES('RBGJWECY','exam','0042','en','2027-01-02 16:59:04.644865');
INSERT INTO "papers" VALUES('RM7E3CZV','exam','0731','en','2027-01-02 16:59:04.644865');
INSERT INTO "papers" VALUES('T5UKJHDU','exam','s3','en','2027-01-02 16:59:04.644865');
INSERT INTO "papers" VALUES('BDMNCK9N','exam','s4','en','2027-01-02 16:59:04.644865');
CREATE TABLE passwords (
	student TEXT NOT NULL,
	hash TEXT NOT NULL,
	CONSTRAINT pk_passwords PRIMARY KEY (student)
);
CREATE TABLE plans (
	student TEXT NOT NULL,
	exam DATE NOT NULL,
	minutes INTEGER NOT NULL,
	names JSON NOT NULL,
	pace JSON NOT NULL,
	left_out JSON NOT NULL,
	CONSTRAINT pk_plans PRIMARY KEY (student)
);
INSERT INTO "plans" VALUES('','2027-01-16',30,'["kept"]','{"kept": 2.416666666666667}','[]');
CREATE TABLE regrades (
	exam TEXT NOT NULL,
	number INTEGER NOT NULL,
	question TEXT NOT NULL,
	action TEXT NOT NULL,
	source TEXT NOT NULL,
	in_bank TEXT NOT NULL,
	reason TEXT NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_regrades PRIMARY KEY (exam, number),
	CONSTRAINT fk_regrades_exam FOREIGN KEY(exam) REFERENCES exams (name),
	CONSTRAINT fk_regrades_source FOREIGN KEY(source) REFERENCES sources (hash)
);
INSERT INTO "regrades" VALUES('mid',1,'kept/mean','correct','0a2dbcbc8ba2b4412e1ce96a25d534a230736c097ef2b7260ab0ad432b4144d6','ab66fc5c2c3042f341df53a230c5cecf1a01eb8ca41424595476b651032574c7','Too strict','2027-01-02 16:59:05.141605');
CREATE TABLE rounds (
	token TEXT NOT NULL,
	student TEXT NOT NULL,
	variant TEXT NOT NULL,
	scope JSON NOT NULL,
	reason TEXT NOT NULL,
	hinted JSON NOT NULL,
	given_up BOOLEAN NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_rounds PRIMARY KEY (token),
	CONSTRAINT fk_rounds_variant FOREIGN KEY(variant) REFERENCES variants (id)
);
CREATE TABLE sign_in_tries (
	"key" TEXT NOT NULL,
	tries INTEGER NOT NULL,
	expires_at DATETIME NOT NULL,
	CONSTRAINT pk_sign_in_tries PRIMARY KEY ("key")
);
CREATE TABLE sittings (
	paper TEXT NOT NULL,
	exam TEXT NOT NULL,
	student TEXT NOT NULL,
	digest TEXT NOT NULL,
	extra_minutes INTEGER NOT NULL,
	counted INTEGER,
	reason TEXT NOT NULL,
	CONSTRAINT pk_sittings PRIMARY KEY (paper),
	CONSTRAINT uq_sittings_exam_student UNIQUE (exam, student),
	CONSTRAINT fk_sittings_paper FOREIGN KEY(paper) REFERENCES papers (id),
	CONSTRAINT fk_sittings_exam FOREIGN KEY(exam) REFERENCES exams (name),
	CONSTRAINT fk_sittings_student FOREIGN KEY(student) REFERENCES students (id)
);
INSERT INTO "sittings" VALUES('RBGJWECY','mid','0042','6ba81b5600a181e0804a8dfecf99d250',0,1,'');
INSERT INTO "sittings" VALUES('RM7E3CZV','mid','0731','d90aa6f42230bc2a87e65fcd35a8d1b3',0,1,'');
INSERT INTO "sittings" VALUES('T5UKJHDU','mid','s3','d39b2d20c506da3aa2ad6cb016c1762e',0,1,'');
INSERT INTO "sittings" VALUES('BDMNCK9N','mid','s4','31c58dc524b1653ce436e8258d1a6459',15,NULL,'');
CREATE TABLE sources (
	hash TEXT NOT NULL,
	question TEXT NOT NULL,
	files JSON NOT NULL,
	CONSTRAINT pk_sources PRIMARY KEY (hash)
);
INSERT INTO "sources" VALUES('c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','kept/steps','{".md": "# Two Adagrad steps\n\n```python\na, c = integers(1, 4), integers(1, 5)\nw0 = c + choice(-4, -3, -2, 2, 3, 4)\neta = choice(0.3, 0.5, 0.8)\ng0 = 2 * a * (w0 - c)\n```\n\nMinimise $L(w) = @a (w - @c)^2$ by Adagrad from $w_0 = @w0$, with $\\eta = @eta$.\n\n## w1: What is $w_1$?\n- answer: `adagrad(w0, [g0], eta)`\n- mistake plain-descent: `w0 - eta * g0` That is plain gradient descent.\n- hint: Divide by the root of the summed squares.\n\n## g1: What is the gradient at $w_1$? (2 points)\n- answer: `2 * a * (w1 - c)`\n\n## Solution\n$g_0 = @g0$, so $w_1 = @w1$ and $g_1 = @g1$.\n"}');
INSERT INTO "sources" VALUES('3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','kept/slope','{".zh.md": "# \u6c42\u5bfc\n\n## d: \u6c42 $@k x^2 + x$ \u7684\u5bfc\u6570\u3002\n\n## \u89e3\u7b54\n\u5bfc\u6570\u662f $@d$\u3002\n", ".md": "# A slope\n\n```python\nk = integers(2, 9)\n```\n\n## d: Differentiate $@k x^2 + x$.\n- formula: `formula(\"2*k*x + 1\", k=k)`\n- variables: `{\"x\": (-3, 3)}`\n\n## Solution\nThe derivative is $@d$.\n"}');
INSERT INTO "sources" VALUES('afdf459c4f250741b1087e30fb2765664b612331bb290213198f5d51224d4461','kept/labels','{".md": "# Learning from labels\n\n## pick: Which method needs labels?\n- choose: one of 3\n- right svm: A support vector machine\n- wrong kmeans: k-means\n  - why: It groups points by distance alone.\n- wrong pca: PCA\n  - why: It uses only the variance of the inputs.\n\n## Solution\nOnly the support vector machine is supervised.\n"}');
INSERT INTO "sources" VALUES('519d0dac58540e1dee88f805f809a7acd50c771fa1e9dee9fcf7682d62b01ac1','metrics/precision','{".md": "# Precision\n```python\ntp, fp, fn, tn = integers(10, 90), integers(5, 40), integers(5, 40), integers(50, 200)\n```\nOn a test set, a spam filter has $TP = @tp$, $FP = @fp$, $FN = @fn$ and $TN = @tn$.\n## p: What is its precision?\n- answer: `precision(tp, fp)`\n- mistake recall: `recall(tp, fn)` That is recall, which divides by the actual positives, $TP + FN$. Precision divides by the predicted positives, $TP + FP$.\n- mistake accuracy: `accuracy(tp, fp, fn, tn)` That is accuracy. Precision looks only at the messages that were flagged.\n- mistake over-all-samples: `tp / (tp + fp + fn + tn)` That divides by all the messages. Divide only by those that were flagged.\n- hint: Of the messages flagged as spam, what share really are spam?\n## Solution\nThe filter flagged $TP + FP = @(tp + fp)$ messages, and @tp of them really are spam:\n$$\\text{precision} = \\frac{TP}{TP + FP} = \\frac{@tp}{@tp + @fp} = @p$$\n", ".zh.md": "# \u7cbe\u786e\u7387\n\u67d0\u5783\u573e\u90ae\u4ef6\u8fc7\u6ee4\u5668\u5728\u6d4b\u8bd5\u96c6\u4e0a\u7684\u7ed3\u679c\u4e3a $TP = @tp$\uff0c$FP = @fp$\uff0c$FN = @fn$\uff0c$TN = @tn$\u3002\n## p: \u5b83\u7684\u7cbe\u786e\u7387\uff08\u67e5\u51c6\u7387\uff09\u662f\u591a\u5c11\uff1f\n- mistake recall: \u8fd9\u662f\u53ec\u56de\u7387\uff0c\u5176\u5206\u6bcd\u662f\u5b9e\u9645\u4e3a\u6b63\u7684\u6837\u672c\u6570 $TP + FN$\u3002\u7cbe\u786e\u7387\u7684\u5206\u6bcd\u662f\u9884\u6d4b\u4e3a\u6b63\u7684\u6837\u672c\u6570 $TP + FP$\u3002\n- mistake accuracy: \u8fd9\u662f\u51c6\u786e\u7387\u3002\u7cbe\u786e\u7387\u53ea\u770b\u88ab\u5224\u4e3a\u5783\u573e\u90ae\u4ef6\u7684\u90a3\u90e8\u5206\u90ae\u4ef6\u3002\n- mistake over-all-samples: \u4f60\u9664\u4ee5\u4e86\u90ae\u4ef6\u603b\u6570\u3002\u5206\u6bcd\u5e94\u5f53\u53ea\u5305\u542b\u88ab\u5224\u4e3a\u5783\u573e\u90ae\u4ef6\u7684\u90ae\u4ef6\u3002\n- hint: \u5728\u88ab\u5224\u4e3a\u5783\u573e\u90ae\u4ef6\u7684\u90ae\u4ef6\u4e2d\uff0c\u771f\u6b63\u7684\u5783\u573e\u90ae\u4ef6\u5360\u591a\u5927\u6bd4\u4f8b\uff1f\n## \u89e3\u7b54\n\u8fc7\u6ee4\u5668\u5171\u628a $TP + FP = @(tp + fp)$ \u5c01\u90ae\u4ef6\u5224\u4e3a\u5783\u573e\u90ae\u4ef6\uff0c\u5176\u4e2d @tp \u5c01\u786e\u5b9e\u662f\u5783\u573e\u90ae\u4ef6\uff0c\u6240\u4ee5\u7cbe\u786e\u7387\u4e3a\n$$\\frac{TP}{TP + FP} = \\frac{@tp}{@tp + @fp} = @p$$\n"}');
INSERT INTO "sources" VALUES('ab66fc5c2c3042f341df53a230c5cecf1a01eb8ca41424595476b651032574c7','kept/mean','{".md": "---\ntags: exam-only\n---\n# A mean\n\n```python\na, b = integers(10, 40), integers(50, 90)\n```\n\n## m: What is the mean of @a and @b?\n- answer: `(a + b) / 2` exactly\n\n## Solution\nIt is @m.\n"}');
INSERT INTO "sources" VALUES('0a2dbcbc8ba2b4412e1ce96a25d534a230736c097ef2b7260ab0ad432b4144d6','kept/mean','{".md": "---\ntags: exam-only\n---\n# A mean\n\n```python\na, b = integers(10, 40), integers(50, 90)\n```\n\n## m: What is the mean of @a and @b?\n- answer: `(a + b) / 2` within 1%\n\n## Solution\nIt is @m.\n"}');
CREATE TABLE students (
	id TEXT NOT NULL,
	name TEXT NOT NULL,
	email TEXT NOT NULL,
	section TEXT NOT NULL,
	login TEXT NOT NULL,
	CONSTRAINT pk_students PRIMARY KEY (id)
);
INSERT INTO "students" VALUES('0042','李明','','A','');
INSERT INTO "students" VALUES('0731','Ann','','A','');
INSERT INTO "students" VALUES('s3','Cy','','B','');
INSERT INTO "students" VALUES('s4','Di','','B','');
CREATE TABLE submissions (
	paper TEXT NOT NULL,
	number INTEGER NOT NULL,
	attempts JSON NOT NULL,
	source TEXT NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT pk_submissions PRIMARY KEY (paper, number),
	CONSTRAINT fk_submissions_paper FOREIGN KEY(paper) REFERENCES sittings (paper)
);
INSERT INTO "submissions" VALUES('RM7E3CZV',1,'[12, 13, 14, 15]','class.json ([0])','2027-01-02 16:59:04.884162');
INSERT INTO "submissions" VALUES('RBGJWECY',1,'[16, 17, 18, 19]','class.json ([1])','2027-01-02 16:59:04.884162');
INSERT INTO "submissions" VALUES('T5UKJHDU',1,'[20, 21, 22, 23]','sheet.csv:2','2027-01-02 16:59:04.884162');
CREATE TABLE summaries (
	student TEXT NOT NULL,
	state JSON NOT NULL,
	CONSTRAINT pk_summaries PRIMARY KEY (student)
);
CREATE TABLE variants (
	id TEXT NOT NULL,
	source TEXT NOT NULL,
	given JSON NOT NULL,
	targets JSON NOT NULL,
	CONSTRAINT pk_variants PRIMARY KEY (id),
	CONSTRAINT fk_variants_source FOREIGN KEY(source) REFERENCES sources (hash)
);
INSERT INTO "variants" VALUES('df6112af50c0b6d1948ba14f','c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','{"a": 1, "c": 2, "w0": 5, "eta": 0.8}','{"w1": {"key": 4.2, "mistakes": {"plain-descent": 0.1999999999999993}}, "g1": {"key": 4.4}}');
INSERT INTO "variants" VALUES('607c6c5b71b0764962ac8d7a','3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','{"k": 2}','{"d": {"key": "4*x + 1", "settings": {"variables": {"x": [-3, 3]}}}}');
INSERT INTO "variants" VALUES('8245658084602011d6a2d844','afdf459c4f250741b1087e30fb2765664b612331bb290213198f5d51224d4461','{"pick.options": ["kmeans", "svm", "pca"]}','{"pick": {"key": ["svm"], "options": ["kmeans", "svm", "pca"]}}');
INSERT INTO "variants" VALUES('12390cf252f1d2fc6ec6a2d3','c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','{"a": 2, "c": 1, "w0": 4, "eta": 0.8}','{"w1": {"key": 3.2, "mistakes": {"plain-descent": -5.600000000000001}}, "g1": {"key": 8.8}}');
INSERT INTO "variants" VALUES('ce9b96c277be520d1ae6fd38','c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','{"a": 2, "c": 1, "w0": 4, "eta": 0.8}','{"w1": {"key": 3.2, "mistakes": {"plain-descent": -5.600000000000001}}, "g1": {"key": 8.8}}');
INSERT INTO "variants" VALUES('e014c8a36e299768a782fd39','3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','{"k": 3}','{"d": {"key": "6*x + 1", "settings": {"variables": {"x": [-3, 3]}}}}');
INSERT INTO "variants" VALUES('27375fbf25561d419b5b68fc','519d0dac58540e1dee88f805f809a7acd50c771fa1e9dee9fcf7682d62b01ac1','{"tp": 30, "fp": 10, "fn": 20, "tn": 140}','{"p": {"key": 0.75, "mistakes": {"recall": 0.6, "accuracy": 0.85, "over-all-samples": 0.15}}}');
INSERT INTO "variants" VALUES('7a89c3ec3ea14e638671a9bb','3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','{"k": 7}','{"d": {"key": "14*x + 1", "settings": {"variables": {"x": [-3, 3]}}}}');
INSERT INTO "variants" VALUES('dc4b00299d89bc59996e8384','afdf459c4f250741b1087e30fb2765664b612331bb290213198f5d51224d4461','{"pick.options": ["pca", "kmeans", "svm"]}','{"pick": {"key": ["svm"], "options": ["pca", "kmeans", "svm"]}}');
INSERT INTO "variants" VALUES('ee89fc6ed30077125192c967','c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','{"a": 4, "c": 1, "w0": -1, "eta": 0.3}','{"w1": {"key": -0.7, "mistakes": {"plain-descent": 3.8}}, "g1": {"key": -13.6}}');
INSERT INTO "variants" VALUES('2815c904001ac06e09407947','3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','{"k": 5}','{"d": {"key": "10*x + 1", "settings": {"variables": {"x": [-3, 3]}}}}');
INSERT INTO "variants" VALUES('6f800fb9e7d15e7b69e46c54','c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','{"a": 3, "c": 4, "w0": 6, "eta": 0.8}','{"w1": {"key": 5.2, "mistakes": {"plain-descent": -3.6000000000000014}}, "g1": {"key": 7.200000000000001}}');
INSERT INTO "variants" VALUES('08a62e98f09e66a5f1fed986','3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','{"k": 8}','{"d": {"key": "16*x + 1", "settings": {"variables": {"x": [-3, 3]}}}}');
INSERT INTO "variants" VALUES('26a38b2d747971ab0691befd','afdf459c4f250741b1087e30fb2765664b612331bb290213198f5d51224d4461','{"pick.options": ["pca", "kmeans", "svm"]}','{"pick": {"key": ["svm"], "options": ["pca", "kmeans", "svm"]}}');
INSERT INTO "variants" VALUES('f0396188d37732c0c2376f2f','ab66fc5c2c3042f341df53a230c5cecf1a01eb8ca41424595476b651032574c7','{"a": 21, "b": 66}','{"m": {"key": 43.5, "settings": {"tolerance": "exactly"}}}');
INSERT INTO "variants" VALUES('a50032d4f4b68d5867e69834','c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','{"a": 1, "c": 4, "w0": 2, "eta": 0.3}','{"w1": {"key": 2.3, "mistakes": {"plain-descent": 3.2}}, "g1": {"key": -3.4000000000000004}}');
INSERT INTO "variants" VALUES('7b9338a32f931fa0e180ceb8','3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','{"k": 3}','{"d": {"key": "6*x + 1", "settings": {"variables": {"x": [-3, 3]}}}}');
INSERT INTO "variants" VALUES('fe1046433c67a70ca2b19f37','afdf459c4f250741b1087e30fb2765664b612331bb290213198f5d51224d4461','{"pick.options": ["kmeans", "pca", "svm"]}','{"pick": {"key": ["svm"], "options": ["kmeans", "pca", "svm"]}}');
INSERT INTO "variants" VALUES('c7f003d84d0c9b8fbfea862e','ab66fc5c2c3042f341df53a230c5cecf1a01eb8ca41424595476b651032574c7','{"a": 35, "b": 90}','{"m": {"key": 62.5, "settings": {"tolerance": "exactly"}}}');
INSERT INTO "variants" VALUES('47512bf6058a57f9a8736411','c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','{"a": 1, "c": 5, "w0": 8, "eta": 0.8}','{"w1": {"key": 7.2, "mistakes": {"plain-descent": 3.1999999999999993}}, "g1": {"key": 4.4}}');
INSERT INTO "variants" VALUES('a257e24386abeb8097cb4f72','3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','{"k": 3}','{"d": {"key": "6*x + 1", "settings": {"variables": {"x": [-3, 3]}}}}');
INSERT INTO "variants" VALUES('6f56250cc115c683300b2d46','afdf459c4f250741b1087e30fb2765664b612331bb290213198f5d51224d4461','{"pick.options": ["pca", "svm", "kmeans"]}','{"pick": {"key": ["svm"], "options": ["pca", "svm", "kmeans"]}}');
INSERT INTO "variants" VALUES('78e7c06f206534fbff4e8557','ab66fc5c2c3042f341df53a230c5cecf1a01eb8ca41424595476b651032574c7','{"a": 35, "b": 58}','{"m": {"key": 46.5, "settings": {"tolerance": "exactly"}}}');
INSERT INTO "variants" VALUES('48ec47df34e5a4a452ec5960','c4bf496f963a160a4c4b8bd03a54f383694ec37dc7e6ce0e06b774a16595cf95','{"a": 3, "c": 4, "w0": 2, "eta": 0.8}','{"w1": {"key": 2.8, "mistakes": {"plain-descent": 11.600000000000001}}, "g1": {"key": -7.200000000000001}}');
INSERT INTO "variants" VALUES('39da1b2370a74c6f4bc08474','3b70a68ef0a3c616b181b0d70837d207a66c8536470786f79f4a958c7cad08a0','{"k": 2}','{"d": {"key": "4*x + 1", "settings": {"variables": {"x": [-3, 3]}}}}');
INSERT INTO "variants" VALUES('18056eed1cc1516916b4db0a','afdf459c4f250741b1087e30fb2765664b612331bb290213198f5d51224d4461','{"pick.options": ["kmeans", "svm", "pca"]}','{"pick": {"key": ["svm"], "options": ["kmeans", "svm", "pca"]}}');
INSERT INTO "variants" VALUES('a7e8a6beb69f5427b25d7f8f','ab66fc5c2c3042f341df53a230c5cecf1a01eb8ca41424595476b651032574c7','{"a": 11, "b": 63}','{"m": {"key": 37.0, "settings": {"tolerance": "exactly"}}}');
INSERT INTO "variants" VALUES('cbbb3f9827ac467bd662e451','0a2dbcbc8ba2b4412e1ce96a25d534a230736c097ef2b7260ab0ad432b4144d6','{"a": 21, "b": 66}','{"m": {"key": 43.5, "settings": {"tolerance": "within 1%"}}}');
INSERT INTO "variants" VALUES('c5f5f13841788b9bd6499ad7','0a2dbcbc8ba2b4412e1ce96a25d534a230736c097ef2b7260ab0ad432b4144d6','{"a": 35, "b": 90}','{"m": {"key": 62.5, "settings": {"tolerance": "within 1%"}}}');
INSERT INTO "variants" VALUES('83c511c508ddfe7fd66cd745','0a2dbcbc8ba2b4412e1ce96a25d534a230736c097ef2b7260ab0ad432b4144d6','{"a": 35, "b": 58}','{"m": {"key": 46.5, "settings": {"tolerance": "within 1%"}}}');
INSERT INTO "variants" VALUES('4efa026517bcc8cae33eec75','0a2dbcbc8ba2b4412e1ce96a25d534a230736c097ef2b7260ab0ad432b4144d6','{"a": 11, "b": 63}','{"m": {"key": 37.0, "settings": {"tolerance": "within 1%"}}}');
CREATE INDEX ix_papers_student ON papers (student);
CREATE INDEX ix_credentials_student_kind ON credentials (student, kind);
CREATE INDEX ix_credentials_expires_at ON credentials (expires_at);
CREATE INDEX ix_sign_in_tries_expires_at ON sign_in_tries (expires_at);
CREATE INDEX ix_attempts_student_id ON attempts (student, id);
CREATE INDEX ix_attempts_paper ON attempts (paper);
CREATE INDEX ix_sittings_student ON sittings (student);
CREATE INDEX ix_marks_attempt ON marks (attempt);
CREATE INDEX ix_marks_student_id ON marks (student, id);
CREATE INDEX ix_mock_answers_paper ON mock_answers (paper);
CREATE INDEX ix_drafts_paper_item_part ON drafts (paper, item, part);
COMMIT;
