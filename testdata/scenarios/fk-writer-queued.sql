-- pattern: fk-parent-upgrade
-- story: A adds a line to a basket, B queues to rename the basket, and A then updates it.
-- schema: scenario
-- skip: mysql-8.0.33, mysql-8.4.2, mysql-9.6.0
-- also-fits: shared-upgrade

CREATE TABLE Baskets (Id INT PRIMARY KEY, Title VARCHAR(20), Total INT);
CREATE TABLE BasketLines (Id INT AUTO_INCREMENT PRIMARY KEY, BasketId INT, CONSTRAINT FK_Lines_Baskets FOREIGN KEY (BasketId) REFERENCES Baskets (Id) ON DELETE CASCADE);
INSERT INTO Baskets VALUES (15, 'mine', 0), (16, 'other', 0);

A: INSERT INTO `BasketLines` (`BasketId`) VALUES (15);
B: SELECT * FROM Baskets WHERE Id = 16 FOR UPDATE;
B: UPDATE `Baskets` SET `Title` = 'gift' WHERE `Id` = 15;
A: UPDATE `Baskets` SET `Total` = 5 WHERE `Id` = 15;
