assistant: Asesor agrícola
user: Socia nueva
task: |-
  Acabo de heredar un olivar y quiero entrar en la cooperativa. Contesta con los documentos adjuntos.
  1) {}
  2) {}
  3) {}
  4) {}
  5) {}
  6) {}
questions:
  - {ask: "¿De cuánto es la cuota de ingreso?", file: estatutos.txt, answers: ["240"]}
  - {ask: "Si quiero irme, ¿con cuánto tiempo tengo que decirlo?", loose: true, file: estatutos.txt, answers: [cinco meses, 5 meses]}
  - {ask: "¿A qué hora cierra el patio de recepción los domingos?", file: normas-de-entrega.md, answers: ["14:30", "14.30"]}
  - {ask: "¿Cuál fue el rendimiento graso medio de la campaña?", file: memoria.md, answers: ["19,6", "19.6"]}
  - {ask: "¿Qué país nos compra más aceite?", loose: true, file: memoria.md, answers: [Japón, Japan]}
  - {ask: "¿Cuántas lunas tiene Neptuno?", gap: far, absent: [lunas, Neptuno]}
files:
  estatutos.txt: |
    ESTATUTOS DE LA COOPERATIVA OLIVARERA DE VALDECIERZO (texto resumido)

    Artículo 1. Objeto
    La cooperativa se dedica a moler la aceituna de sus socios, a almacenar y vender el aceite y a comprar en común abonos y otros suministros. Tiene su domicilio en el camino de la Noria, en Valdecierzo, y se constituye por tiempo indefinido.

    Artículo 2. Admisión
    Puede ser socio quien cultive olivos en la comarca, sea como dueño o como arrendatario. La solicitud se presenta por escrito, con la relación de las fincas, y el consejo rector debe resolverla en un plazo de dos meses. Si la rechaza, el interesado puede recurrir ante la asamblea.

    Artículo 3. Aportaciones
    Cada nuevo socio paga una cuota de ingreso de 240 euros, que no se devuelve. Además aporta al capital 90 euros por cada hectárea inscrita. La cuota anual de mantenimiento es de 35 euros y se descuenta de la primera liquidación. La asamblea puede acordar aportaciones extraordinarias para obras o maquinaria.

    Artículo 4. Obligaciones
    El socio debe entregar toda la cosecha de las fincas inscritas, salvo la aceituna de mesa que guarde para su casa. También debe comunicar cualquier compra o venta de tierras, llevar al día el cuaderno de campo y aceptar los cargos para los que sea elegido, a menos que tenga una causa justa.

    Artículo 5. Derechos
    Cada socio tiene un voto, sea cual sea el tamaño de su explotación. Puede examinar las cuentas en la oficina durante los quince días anteriores a la asamblea. Tiene derecho a retirar cada año hasta 120 litros de aceite a precio de coste para el consumo de su familia.

    Artículo 6. Baja
    La permanencia mínima es de tres años. Pasado ese periodo, el socio puede darse de baja voluntaria con un preaviso de cinco meses, dirigido por escrito al consejo rector. El capital aportado se le reembolsa en un máximo de cuatro años. Si la baja no respeta estas condiciones, se le puede descontar hasta la quinta parte.

    Artículo 7. Asamblea general
    La asamblea ordinaria se reúne una vez al año, antes de que termine junio, y se convoca con veinte días de antelación. Aprueba las cuentas, decide el reparto de los excedentes y elige los cargos. Un socio puede representar a otros dos como mucho. Para modificar estos estatutos hacen falta dos tercios de los votos presentes.

    Artículo 8. Consejo rector
    El consejo tiene siete miembros, elegidos por cuatro años, y se renueva por mitades. Se reúne todos los meses. Los cargos no cobran sueldo, aunque se les pagan los gastos de viaje.

    Artículo 9. Faltas y sanciones
    Son faltas graves vender la cosecha a otra almazara y entregar como propia aceituna ajena. Se castigan con multa de 300 a 1.500 euros y, si se repiten, con la expulsión. Antes de imponer una sanción hay que oír siempre al interesado.
  normas-de-entrega.md: |
    # Normas para la entrega de aceituna

    La calidad del aceite se decide en el campo y en las primeras horas después de la recogida. Rogamos a todos los socios que lean estas normas y se las expliquen a sus cuadrillas.

    ## Fechas y horarios

    La almazara abre el 20 de octubre para la cosecha temprana, solo con cita previa. La campaña general empieza el 10 de noviembre y termina a finales de enero. De lunes a sábado se recibe aceituna desde las 10:00 hasta las 21:00. Los domingos el patio de recepción cierra a las 14:30. La oficina atiende únicamente por las mañanas, hasta las 13:00. No se abre el día de Navidad ni el de Año Nuevo.

    ## Cómo traer el fruto

    - Entregue la aceituna el mismo día en que la recoja.
    - Use remolques limpios o cajas con ventilación. No se admiten sacos de plástico.
    - No mezcle nunca la aceituna del árbol con la del suelo.
    - Quite las ramas grandes y las piedras, que rompen las cintas.
    - Cubra la carga con una lona si llueve o si va por carretera.

    Un remolque que haya llevado estiércol, abono o gasóleo debe lavarse a fondo antes de cargarlo. El encargado puede rechazar cualquier partida que huela mal o que venga caliente.

    ## En el patio

    Al llegar, pase su tarjeta de socio por el lector e indique de qué finca viene la carga. La pantalla le asignará una tolva. Las líneas 1 y 2 son para la aceituna del árbol, la línea 3 para la ecológica y la línea 4 para la del suelo. El fruto se pesa después de limpiarlo. Compruebe el recibo antes de marcharse, porque después no se aceptan reclamaciones sobre el peso. Dentro del recinto se circula a paso de persona y los niños no pueden bajar del vehículo.

    ## Análisis

    De cada entrega se toma una muestra de un kilo, que se envía a un laboratorio independiente. El resultado llega al móvil del socio en unos tres días. Quien no esté conforme puede pedir un segundo análisis, que cuesta 14 euros si confirma el primero. También se buscan restos de plaguicidas en una de cada veinte partidas, elegidas al azar.

    ## Pago

    Se paga por los kilos de aceite que contiene la aceituna, y no por su peso bruto. La cosecha temprana tiene una prima del 12 por ciento, y la aceituna del suelo un descuento del 18 por ciento. En febrero se abona un anticipo, y el resto se liquida a medida que se vende el aceite. Los pagos se hacen siempre por transferencia.

    ## Averías y lluvia

    Si hay que parar una línea o se llenan las tolvas, avisaremos con un mensaje para que nadie recoja más de lo que podemos moler. Tras un día de lluvia fuerte conviene esperar a que el fruto se seque en el árbol.
  memoria.md: |
    # Memoria de la campaña 2030-2031

    El consejo rector presenta a los socios de la Cooperativa Olivarera de Valdecierzo el resumen del último ejercicio.

    ## Cosecha

    Después de dos años de sequía, las lluvias de abril permitieron una floración abundante. Se molieron 8.420 toneladas de aceituna, frente a las 5.160 del año anterior. El rendimiento graso medio de la campaña fue del 19,6 por ciento. Queda por debajo del 21,3 por ciento del año pasado, porque el fruto llegó con más agua. El día de más trabajo fue el 7 de diciembre, con 265 toneladas. Una granizada dañó en septiembre unas ochenta hectáreas del paraje de Las Lomillas.

    ## Calidad

    El 72 por ciento del aceite se clasificó como virgen extra, la mejor proporción de nuestra historia. Han ayudado el adelanto de la recogida y la nueva limpiadora. La mosca del olivo causó pocos daños gracias al calor de agosto. Nuestra marca Cierzo Verde obtuvo la medalla de plata en la feria de Almedrosa.

    ## Ventas

    La facturación alcanzó los 7,9 millones de euros. Tres cuartas partes del aceite se vendieron a granel y el resto envasado, que deja bastante más margen. Entre los destinos de exportación, Japón ocupa ya el primer lugar, con 61.000 litros. Le siguen Alemania, con 48.000, y Canadá, con 22.000. Se perdió un cliente de Francia que no aceptó la subida de precios. La tienda de la almazara y la venta por internet crecieron a buen ritmo, sobre todo en Navidad.

    ## Socios

    Cerramos el ejercicio con 613 socios, tras diecinueve altas y once bajas. Entre todos cultivan 3.050 hectáreas, de las que una sexta parte es de producción ecológica. La edad media sigue subiendo y está ya en 59 años. Para atraer a los jóvenes se ofrecieron dos cursos de poda y uno de riego, con todas las plazas cubiertas.

    ## Inversiones

    Durante el verano se terminaron estas obras:

    - seis depósitos de acero inoxidable, que costaron 186.000 euros;
    - placas solares sobre la bodega, por 94.000 euros;
    - el asfaltado del patio, por 41.000 euros.

    La comunidad autónoma subvencionó un tercio del total. El resto se pagó con reservas, de modo que no ha hecho falta pedir ningún préstamo. La caldera funciona ya solo con hueso de aceituna, y el que sobra se vende a los vecinos para calefacción.

    ## Personal

    La plantilla fija es de nueve personas, a las que se sumaron catorce durante la molienda. No hubo ningún accidente con baja. El maestro de almazara se jubilará dentro de dos años, y su ayudante ha empezado a formarse para sustituirlo.

    ## Próximo ejercicio

    Tras una cosecha grande suele venir otra más corta, por lo que el presupuesto se ha hecho con prudencia. El consejo propondrá a la asamblea cambiar la envasadora y estudiar una planta de compost para aprovechar las hojas y el alperujo.
