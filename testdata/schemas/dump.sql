/*M!999999\- enable the sandbox mode */ 
-- MariaDB dump 10.19  Distrib 10.11.19-MariaDB, for debian-linux-gnu (x86_64)
--
-- Host: localhost    Database: shop
-- ------------------------------------------------------
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `shop` /*!40100 DEFAULT CHARACTER SET latin1 */;

USE `shop`;

DROP TABLE IF EXISTS `lines`;
CREATE TABLE `lines` (
  `order` int(11) NOT NULL,
  `user` int(11) DEFAULT NULL,
  `note` varchar(200) DEFAULT ';' /*!80023 INVISIBLE */,
  KEY `order` (`order`),
  KEY `user` (`user`),
  CONSTRAINT `of_order` FOREIGN KEY (`order`) REFERENCES `orders` (`id`),
  CONSTRAINT `of_user` FOREIGN KEY (`user`) REFERENCES `crm`.`orders` (`ref`)
) ENGINE=InnoDB;

LOCK TABLES `lines` WRITE;
/*!40000 ALTER TABLE `lines` DISABLE KEYS */;
INSERT INTO `lines` VALUES
(1,1,'it\'s; DROP TABLE `lines`;'),
(2,1,'
DROP TABLE `lines`;
');
/*!40000 ALTER TABLE `lines` ENABLE KEYS */;
UNLOCK TABLES;
DELIMITER ;;
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER tidy AFTER INSERT ON `lines` FOR EACH ROW BEGIN
SET @a = 1;
DROP TEMPORARY TABLE IF EXISTS `lines`;
END */;;
DELIMITER ;

DROP TABLE IF EXISTS `orders`;
CREATE TABLE `orders` (
  `id` int(11) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4
/*!50100 PARTITION BY RANGE (`id`)
(PARTITION p0 VALUES LESS THAN (10) ENGINE = InnoDB,
 PARTITION p1 VALUES LESS THAN MAXVALUE ENGINE = InnoDB) */;

/*!50001 CREATE TABLE `recent` (
  `id` tinyint NOT NULL
) ENGINE=MyISAM */;

DELIMITER $$
CREATE DEFINER=`root`@`localhost` PROCEDURE `rebuild`()
BEGIN
DROP TABLE orders;
CREATE TABLE orders (wrong INT);
END$$
DELIMITER ;

/*!50001 DROP TABLE IF EXISTS `recent`*/;
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50001 VIEW `recent` AS select `orders`.`id` AS `id` from `orders` */;

USE `crm`;

CREATE TABLE `orders` (
  `ref` int(11) NOT NULL,
  UNIQUE KEY `ref` (`ref`)
) ENGINE=InnoDB;
